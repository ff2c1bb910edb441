package dev.anabranch.jdbc.value;

import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.storage.error.SqlState;
import java.io.IOException;
import java.sql.SQLException;

/** Turns the positions of a {@code Blob} or a {@code Clob}, which start at 1, into offsets. */
final class LobRanges {
  private LobRanges() {}

  /** Where a read starts. Past the end, it reads nothing. */
  static int readAt(long position, int size) throws SQLException {
    if (position < 1) {
      throw SqlErrors.of(SqlState.INVALID_ARGUMENT, "Positions start at 1, not at %d.", position);
    }
    return (int) Math.min(position - 1, size);
  }

  /** Where a read of at most {@code length} ends. */
  static int end(int from, long length, int size) throws SQLException {
    SqlErrors.checkNotNegative(length, "length");
    return from + (int) Math.min(length, size - from);
  }

  static int writeAt(long position, int size) throws SQLException {
    if (position > size + 1L) {
      throw SqlErrors.of(
          SqlState.INVALID_ARGUMENT,
          "A write at %d would leave a gap. Write at %d to append.",
          position,
          size + 1L);
    }
    return readAt(position, size);
  }

  /** Refuses a part that does not lie within its whole. */
  static void checkPart(int offset, long length, int size) throws SQLException {
    if (offset < 0 || length < 0 || length > size - offset) {
      throw SqlErrors.of(
          SqlState.INVALID_ARGUMENT,
          "A length of %d from offset %d does not lie within the value, whose length is %d.",
          length,
          offset,
          size);
    }
  }

  static SQLException freed(String kind) {
    return SqlErrors.of(
        SqlState.OBJECT_CLOSED, "The %s has been freed. Call free() after its last use.", kind);
  }

  static IOException forStream(SQLException cause) {
    return new IOException(cause.getMessage(), cause);
  }
}
