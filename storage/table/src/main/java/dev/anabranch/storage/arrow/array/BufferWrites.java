package dev.anabranch.storage.arrow.array;

import static java.util.Objects.checkFromIndexSize;

import java.util.function.IntPredicate;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.util.MemoryUtil;
import org.jspecify.annotations.Nullable;

/** Makes buffers of heap arrays. It writes raw addresses, of buffers that it has sized itself. */
final class BufferWrites {
  /** A value up to this long is moved as two words, which costs less than a call to copy it. */
  private static final int SHORT_VALUE = 2 * Long.BYTES;

  private BufferWrites() {}

  /** As signed integers of 8 to 64 bits, which they fit. */
  static ArrowBuf integers(long[] values, int count, int bits) {
    ArrowBuf buffer = ArrowMemory.allocate((long) count * bits / Byte.SIZE);
    long start = buffer.memoryAddress();
    if (bits == Byte.SIZE) {
      for (int i = 0; i < count; i++) {
        MemoryUtil.putByte(start + i, (byte) values[i]);
      }
    } else if (bits == Short.SIZE) {
      for (int i = 0; i < count; i++) {
        MemoryUtil.putShort(start + ((long) i << 1), (short) values[i]);
      }
    } else if (bits == Integer.SIZE) {
      for (int i = 0; i < count; i++) {
        MemoryUtil.putInt(start + ((long) i << 2), (int) values[i]);
      }
    } else {
      for (int i = 0; i < count; i++) {
        MemoryUtil.putLong(start + ((long) i << 3), values[i]);
      }
    }
    return buffer;
  }

  /** As 128 bits each. With no {@code highs}, it extends the signs. */
  static ArrowBuf pairs(long[] lows, long @Nullable [] highs, int count) {
    ArrowBuf buffer = ArrowMemory.allocate(2L * Long.BYTES * count);
    long start = buffer.memoryAddress();
    for (int i = 0; i < count; i++) {
      MemoryUtil.putLong(start + ((long) i << 4), lows[i]);
      MemoryUtil.putLong(
          start + ((long) i << 4) + Long.BYTES, highs == null ? lows[i] >> 63 : highs[i]);
    }
    return buffer;
  }

  static ArrowBuf floats(double[] values, int count, int bits) {
    ArrowBuf buffer = ArrowMemory.allocate((long) count * bits / Byte.SIZE);
    long start = buffer.memoryAddress();
    if (bits == Float.SIZE) {
      for (int i = 0; i < count; i++) {
        MemoryUtil.putInt(start + ((long) i << 2), Float.floatToRawIntBits((float) values[i]));
      }
    } else {
      for (int i = 0; i < count; i++) {
        MemoryUtil.putLong(start + ((long) i << 3), Double.doubleToRawLongBits(values[i]));
      }
    }
    return buffer;
  }

  static ArrowBuf bitmap(int count, IntPredicate isSet) {
    ArrowBuf buffer = ArrowMemory.allocate((count + 7L) / Byte.SIZE);
    for (int first = 0; first < count; first += Byte.SIZE) {
      int bits = 0;
      for (int bit = 0; bit < Math.min(Byte.SIZE, count - first); bit++) {
        bits |= (isSet.test(first + bit) ? 1 : 0) << bit;
      }
      MemoryUtil.putByte(buffer.memoryAddress() + first / Byte.SIZE, (byte) bits);
    }
    return buffer;
  }

  /** The running sums of the lengths, from 0. They must fit an int. */
  static ArrowBuf offsets(int[] lengths, int count) {
    ArrowBuf buffer = ArrowMemory.allocate((count + 1L) * Integer.BYTES);
    long start = buffer.memoryAddress();
    int end = 0;
    MemoryUtil.putInt(start, 0);
    for (int i = 0; i < count; i++) {
      end += lengths[i];
      MemoryUtil.putInt(start + Integer.BYTES + ((long) i << 2), end);
    }
    return buffer;
  }

  /** The slices one after another. {@code total} is the sum of their lengths. */
  static ArrowBuf slices(byte[] bytes, int[] starts, int[] lengths, int count, int total) {
    ArrowBuf buffer = ArrowMemory.allocate(total);
    long address = buffer.memoryAddress();
    int written = 0;
    for (int row = 0; row < count; ) {
      int start = starts[row];
      int length = lengths[row++];
      while (row < count && starts[row] == start + length) {
        length += lengths[row++];
      }
      checkFromIndexSize(start, length, bytes.length);
      checkFromIndexSize(written, length, total);
      if (length <= SHORT_VALUE
          && start <= bytes.length - SHORT_VALUE
          && written <= total - SHORT_VALUE) {
        // The next values overwrite what is too much.
        MemoryUtil.putLong(address + written, MemoryUtil.getLong(bytes, start));
        MemoryUtil.putLong(
            address + written + Long.BYTES, MemoryUtil.getLong(bytes, start + Long.BYTES));
      } else {
        MemoryUtil.copyToMemory(bytes, start, address + written, length);
      }
      written += length;
    }
    return buffer;
  }
}
