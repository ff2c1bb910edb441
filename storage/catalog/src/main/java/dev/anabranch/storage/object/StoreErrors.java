package dev.anabranch.storage.object;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.regex.Pattern;

/** The failures that all stores share, in the same words. */
public final class StoreErrors {
  /**
   * Java has no exception for a full disk. These are the messages of Linux, macOS, Windows and
   * HDFS.
   */
  private static final Pattern FULL =
      Pattern.compile("(?i)no space left|not enough space|quota .*exceeded");

  private StoreErrors() {}

  public static AnabranchException missing(String location) {
    return SqlState.MISSING_FILE.error("The file %s does not exist.", location);
  }

  public static AnabranchException changed(String location) {
    return SqlState.SOURCE_CHANGED.error(
        "The file %s was changed or removed while it was being read. Run the statement again.",
        location);
  }

  public static AnabranchException damaged(String location, String how) {
    return SqlState.DAMAGED_FILE.error(
        "The file %s is damaged: %s. Restore it from a backup.", location, how);
  }

  public static AnabranchException tooShort(String location, long neededLength) {
    return damaged(location, "it ends before byte " + neededLength);
  }

  public static AnabranchException inDoubt(String location, Exception cause) {
    return SqlState.OUTCOME_UNKNOWN.error(
        cause, "Writing %s failed, and may yet take effect: %s", location, cause);
  }

  /** Describes a failure to {@code verb} the object. */
  public static AnabranchException of(String verb, String location, IOException cause) {
    if (cause instanceof NoSuchFileException) {
      return missing(location);
    }
    // An interrupt closes a channel, also for the statement's other threads.
    if (Thread.currentThread().isInterrupted() || cause instanceof ClosedChannelException) {
      return interrupted(verb, location, cause);
    }
    String reason = reason(cause);
    return FULL.matcher(reason).find()
        ? full(location, reason, cause)
        : SqlState.IO_ERROR.error(cause, "Cannot %s %s: %s.", verb, location, reason);
  }

  private static String reason(IOException cause) {
    if (cause instanceof AccessDeniedException) {
      return "permission denied";
    }
    String reason = cause instanceof FileSystemException e ? e.getReason() : cause.getMessage();
    // Hadoop puts the server's stack trace on the further lines.
    return reason == null
        ? cause.getClass().getSimpleName()
        : reason.lines().findFirst().orElse("");
  }

  public static AnabranchException full(String location, String reason, Exception cause) {
    return SqlState.DISK_FULL.error(
        cause, "There is no room for %s: %s. Free some space, and try again.", location, reason);
  }

  public static AnabranchException interrupted(String verb, String location, Exception cause) {
    return SqlState.CANCELLED.error(
        cause, "Cannot %s %s: the thread was interrupted.", verb, location);
  }

  /** Returns the key, unless it could lead out of the root. */
  public static String checkKey(String key) {
    if (key.startsWith("/") || (key.contains("..") && ("/" + key + "/").contains("/../"))) {
      throw SqlState.INVALID_NAME.error("The path '%s' leads outside its folder.", key);
    }
    return key;
  }
}
