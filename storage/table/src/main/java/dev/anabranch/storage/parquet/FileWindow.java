package dev.anabranch.storage.parquet;

import dev.anabranch.storage.parquet.decode.Bytes;
import dev.anabranch.storage.parquet.decode.MalformedException;

/**
 * A range of a file that is fetched when first needed: whole if it is small, and otherwise piece by
 * piece. Only a small range may serve several columns. Its buffer is re-used.
 */
final class FileWindow {

  private final ReaderMemory.Buffer buffer;
  private FileBytes file;
  private int small;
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

  void open(FileBytes file, long rangeStart, long rangeEnd, int small) {
    this.file = file;
    this.small = small;
    this.rangeStart = rangeStart;
    this.rangeEnd = rangeEnd;
    this.length = 0;
    this.fetched = 0;
  }

  /** Grows the range to cover a later chunk, if the gap is small and the range stays small. */
  boolean extend(long chunkStart, long chunkEnd, int maxGap) {
    if (chunkStart - rangeEnd > maxGap || Math.max(rangeEnd, chunkEnd) - rangeStart > small) {
      return false;
    }
    rangeEnd = Math.max(rangeEnd, chunkEnd);
    return true;
  }

  boolean isSmall() {
    return rangeEnd - rangeStart <= small;
  }

  long fetchedBytes() {
    return fetched;
  }

  /** The bytes are valid until the next call or, if the range is small, as long as the range is. */
  Bytes get(long position, int size) {
    return get(position, size, small);
  }

  /** Fetches no more of a large range than is asked for. */
  Bytes peek(long position, int size) {
    return get(position, size, isSmall() ? small : 0);
  }

  private Bytes get(long position, int size, int atLeast) {
    MalformedException.check(
        size >= 0 && position >= rangeStart && size <= rangeEnd - position,
        "a page lies outside its column chunk");
    if (length == 0 || position < start || position + size > start + length) {
      start = isSmall() ? rangeStart : position;
      int wanted = (int) Math.min(rangeEnd - start, Math.max(size, atLeast));
      length = 0;
      bytes = buffer.atLeast(wanted);
      file.read(start, bytes, 0, wanted);
      length = wanted;
      fetched += wanted;
    }
    return new Bytes(bytes, (int) (position - start), size);
  }
}
