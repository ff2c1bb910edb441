package dev.anabranch.storage.parquet;

/** The bytes of a file from {@code start} to just before {@code end}. */
public record ByteRange(long start, long end) {
  public long length() {
    return end - start;
  }

  public boolean contains(ByteRange other) {
    return start <= other.start && other.end <= end;
  }
}
