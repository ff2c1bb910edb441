package dev.anabranch.storage.metadata;

import org.jspecify.annotations.Nullable;

/**
 * How far one file, table or topic was loaded into a table.
 *
 * @param mark a file's checksum, or the cursor, position or offset that was reached
 * @param stamp identifies the source that the mark applies to, such as a file's size and ETag
 * @param rows the rows of the latest load
 * @param errors the bad rows that the latest load skipped
 * @param time when that was, in microseconds since 1970
 * @param relativePath a file's path relative to the warehouse, if both are in one store
 */
public record Load(
    Kind kind,
    String mark,
    String stamp,
    long rows,
    long errors,
    long time,
    @Nullable String relativePath) {
  /** What the mark is. */
  public enum Kind {
    FILE,
    /** A whole table was copied, so there is no mark. */
    FULL,
    CURSOR,
    POSITION,
    OFFSET
  }
}
