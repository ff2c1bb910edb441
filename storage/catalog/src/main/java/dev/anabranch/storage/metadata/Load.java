package dev.anabranch.storage.metadata;

import org.jspecify.annotations.Nullable;

/**
 * How far one file, table or topic was loaded into a table.
 *
 * @param mark a file's checksum, or the cursor, position or offset that was reached
 * @param stamp what tells, without reading the source, that the mark still applies to it
 * @param rows the rows of the latest load
 * @param errors the rows that the latest load passed over
 * @param time when that was, in microseconds since 1970
 * @param relativePath the way from the warehouse to a file, if one store held both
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
    /** A whole table, which needs none. */
    FULL,
    CURSOR,
    POSITION,
    OFFSET
  }
}
