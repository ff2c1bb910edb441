package dev.anabranch.storage.cache;

import static java.util.Objects.checkFromIndexSize;
import static java.util.Objects.checkIndex;

import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.util.MemoryUtil;

/**
 * Numbers of 1, 2, 4 or 8 bytes in an Arrow buffer, as offsets from a base (frame of reference).
 * This is the only class that touches raw memory, and each method checks bounds first.
 */
final class OffHeap implements AutoCloseable {
  private final ArrowBuf buffer;
  private final long address;
  private final int width;
  private final long base;
  private int size;

  private OffHeap(BufferAllocator allocator, int size, int width, long base) {
    // A word of room at the end lets every width be loaded as a long.
    this.buffer = allocator.buffer((long) size * width + Long.BYTES);
    this.address = buffer.memoryAddress();
    this.size = size;
    this.width = width;
    this.base = base;
  }

  /** In the fewest bytes that their range allows. */
  static OffHeap ofLongs(BufferAllocator allocator, long[] values, int count) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      min = Math.min(min, values[i]);
      max = Math.max(max, values[i]);
    }
    int bits = Long.SIZE - Long.numberOfLeadingZeros(max - min);
    int width = bits <= 8 ? 1 : bits <= 16 ? 2 : bits <= 32 ? 4 : 8;
    OffHeap memory = new OffHeap(allocator, count, width, min);
    for (int i = 0; i < count; i++) {
      // The next number overwrites the high bytes, which are zero.
      MemoryUtil.putLong(memory.address + (long) i * width, littleEndian(values[i] - min));
    }
    return memory;
  }

  static OffHeap ofBytes(BufferAllocator allocator, byte[] bytes, int count) {
    checkFromIndexSize(0, count, bytes.length);
    OffHeap memory = new OffHeap(allocator, count, 1, 0);
    MemoryUtil.copyToMemory(bytes, 0, memory.address, count);
    return memory;
  }

  private static long littleEndian(long word) {
    return MemoryUtil.LITTLE_ENDIAN ? word : Long.reverseBytes(word);
  }

  /** The numbers at {@code first + rows[i]}, where {@code rows} ascends strictly. */
  void read(int first, int[] rows, int count, long[] out) {
    int low = rows[0];
    int span = rows[count - 1] - low + 1;
    checkFromIndexSize(first + low, span, size);
    long start = address + (long) (first + low) * width;
    long mask = -1L >>> (Long.SIZE - Byte.SIZE * width);
    long offset = base;
    if (span == count) {
      readRun(start, count, out);
      return;
    }
    int shift = Integer.numberOfTrailingZeros(width);
    for (int i = 0; i < count; i++) {
      long index = checkIndex(rows[i] - low, span);
      out[i] = offset + (littleEndian(MemoryUtil.getLong(start + (index << shift))) & mask);
    }
  }

  private void readRun(long start, int count, long[] out) {
    long mask = -1L >>> (Long.SIZE - Byte.SIZE * width);
    long offset = base;
    long step = width;
    for (int i = 0; i < count; i++, start += step) {
      out[i] = offset + (littleEndian(MemoryUtil.getLong(start)) & mask);
    }
  }

  /** Of memory that {@link #ofBytes} made. */
  void copyBytes(int start, int length, byte[] out, int offset) {
    checkFromIndexSize(start, length, size);
    checkFromIndexSize(offset, length, out.length);
    MemoryUtil.copyFromMemory(address + start, out, offset, length);
  }

  long retainedBytes() {
    return buffer.capacity();
  }

  @Override
  public void close() {
    size = 0;
    buffer.close();
  }
}
