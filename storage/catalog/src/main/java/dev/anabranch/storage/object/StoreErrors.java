package dev.anabranch.storage.object;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/** The failures that all stores share, in the same words. */
public final class StoreErrors {
  private StoreErrors() {}

  public static AnabranchException missing(String location) {
    return SqlState.MISSING_FILE.error("The file %s does not exist.", location);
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
    String reason =
        cause instanceof AccessDeniedException
            ? "permission denied"
            : Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
    SqlState state = reason.contains("No space left") ? SqlState.DISK_FULL : SqlState.IO_ERROR;
    return state.error(cause, "Cannot %s %s: %s.", verb, location, reason);
  }

  /** Returns the key, unless it could lead out of the root. */
  public static String checkKey(String key) {
    if (key.startsWith("/") || ("/" + key + "/").contains("/../")) {
      throw SqlState.INVALID_NAME.error("The path '%s' leads outside its folder.", key);
    }
    return key;
  }
}
