package dev.anabranch.storage.feed;

import dev.anabranch.storage.config.SourceSettings;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;

/** A place in MySQL's binary log, whose files are numbered in their extensions. */
public record BinlogPosition(String file, long offset) implements Comparable<BinlogPosition> {
  /** Where a file's first event is. */
  public static final long FIRST_OFFSET = 4;

  public static BinlogPosition parse(String text) {
    int colon = text.lastIndexOf(':');
    return new BinlogPosition(text.substring(0, colon), Long.parseLong(text.substring(colon + 1)));
  }

  public long fileNumber() {
    return Long.parseLong(file.substring(file.lastIndexOf('.') + 1));
  }

  public boolean isBefore(BinlogPosition other) {
    return compareTo(other) < 0;
  }

  public AnabranchException isGoneFrom(SourceSettings source) {
    return SqlState.SOURCE_CHANGED.error(
        "The source '%s' no longer holds the binary log at %s, so changes would be missed. Add RESET to load a fresh snapshot.",
        source, this);
  }

  @Override
  public int compareTo(BinlogPosition other) {
    return file.equals(other.file)
        ? Long.compare(offset, other.offset)
        : Long.compare(fileNumber(), other.fileNumber());
  }

  @Override
  public String toString() {
    return file + ":" + offset;
  }
}
