package dev.anabranch.storage.arrow;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The errors of reading and writing Arrow. */
public final class ArrowErrors {
  private ArrowErrors() {}

  /** Arrow's readers and Java's streams can throw nothing else. */
  public static IOException forApplication(AnabranchException e) {
    return new IOException(e.getMessage() + " (SQLSTATE " + e.state().code() + ")", e);
  }

  /** {@code source} is a file's location, or says what else is read. */
  public static AnabranchException damaged(String source, String how) {
    return SqlState.DAMAGED_FILE.error("The Arrow data of %s is damaged: %s.", source, how);
  }

  /** Runs work on bytes that may be anything, and relies on the bounds checks of heap buffers. */
  public static <T extends @Nullable Object> T guarded(String source, Supplier<T> work) {
    try {
      return work.get();
    } catch (AnabranchException e) {
      throw e;
    } catch (RuntimeException | StackOverflowError e) {
      AnabranchException error = damaged(source, "a length, an offset or a type is not valid");
      error.addSuppressed(e);
      throw error;
    }
  }
}
