package dev.anabranch.storage.parquet;

/** An open file that is read by position. A failure is an error that names the file. */
public interface FileBytes extends AutoCloseable {
  String name();

  /** A cache key for the content: it changes if the file is overwritten. */
  default String identity() {
    return name();
  }

  long length();

  void read(long position, byte[] buffer, int offset, int length);

  @Override
  default void close() {}
}
