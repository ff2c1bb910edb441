package dev.anabranch.storage.parquet;

import dev.anabranch.storage.parquet.decode.Bytes;
import dev.anabranch.storage.parquet.decode.MalformedException;

/**
 * A range of a file that is fetched when first needed: whole if it is small, and otherwise piece by
 * piece. Only a small range may serve several columns. Its buffer is re-used.
 */
final class FileWindow {
  static final int SMALL = 8 << 20;

  private final ReaderMemory.Buffer buffer;
  private FileBytes file;
  private long rangeStart;
  private long rangeEnd;
  private byte[] bytes = {};
  private long start;
  private int length;
  private long fetched;

  FileWindow(ReaderMemory memory, FileBytes file) {
    this.buffer = memory.newBuffer();
    this.file = file;
  }

  void open(FileBytes file, long rangeStart, long rangeEnd) {
    this.file = file;
    this.rangeStart = rangeStart;
    this.rangeEnd = rangeEnd;
    this.length = 0;
    this.fetched = 0;
  }

  /** Takes in a later chunk, if that is near and leaves the range small. */
  boolean extend(long chunkStart, long chunkEnd, int maxGap) {
    if (chunkStart - rangeEnd > maxGap || Math.max(rangeEnd, chunkEnd) - rangeStart > SMALL) {
      return false;
    }
    rangeEnd = Math.max(rangeEnd, chunkEnd);
    return true;
  }

  boolean isSmall() {
    return rangeEnd - rangeStart <= SMALL;
  }

  long fetchedBytes() {
    return fetched;
  }

  /** The bytes last until the next call, or as long as the range if that is small. */
  Bytes get(long position, int size) {
    MalformedException.check(
        size >= 0 && position >= rangeStart && size <= rangeEnd - position,
        "a page lies outside its column chunk");
    if (length == 0 || position < start || position + size > start + length) {
      start = isSmall() ? rangeStart : position;
      int wanted = (int) Math.min(rangeEnd - start, Math.max(size, SMALL));
      length = 0;
      bytes = buffer.atLeast(wanted);
      file.read(start, bytes, 0, wanted);
      length = wanted;
      fetched += wanted;
    }
    return new Bytes(bytes, (int) (position - start), size);
  }
}
