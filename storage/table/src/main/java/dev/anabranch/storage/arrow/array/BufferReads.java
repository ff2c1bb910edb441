package dev.anabranch.storage.arrow.array;

import static java.util.Objects.checkFromIndexSize;
import static java.util.Objects.checkIndex;

import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.util.MemoryUtil;

/**
 * Gathers the values at {@code base + rows[i]} of a buffer, where {@code rows} ascends strictly and
 * is not empty. It reads raw addresses, which is five times as fast as {@code ArrowBuf}'s getters,
 * so each method checks its bounds first.
 */
public final class BufferReads {
  private BufferReads() {}

  /** The address of the first wanted value, if the last is within the buffer too. */
  private static long start(ArrowBuf buffer, int width, int first, int span) {
    checkFromIndexSize((long) first * width, (long) span * width, buffer.capacity());
    return buffer.memoryAddress() + (long) first * width;
  }

  /** Of signed integers of 8 to 64 bits. */
  public static void longs(ArrowBuf buffer, int bits, int base, int[] rows, int count, long[] out) {
    int low = rows[0];
    int span = rows[count - 1] - low + 1;
    long start = start(buffer, bits / Byte.SIZE, base + low, span);
    if (span != count) {
      scattered(start, bits, rows, count, out);
      return;
    }
    // A method for each loop, so that each is compiled for its own profile.
    switch (bits) {
      case Byte.SIZE -> runOfBytes(start, count, out);
      case Short.SIZE -> runOfShorts(start, count, out);
      case Integer.SIZE -> runOfInts(start, count, out);
      default -> runOfLongs(start, count, out);
    }
  }

  private static void runOfBytes(long start, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = MemoryUtil.getByte(start + i);
    }
  }

  private static void runOfShorts(long start, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = MemoryUtil.getShort(start + ((long) i << 1));
    }
  }

  private static void runOfInts(long start, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = MemoryUtil.getInt(start + ((long) i << 2));
    }
  }

  private static void runOfLongs(long start, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = MemoryUtil.getLong(start + ((long) i << 3));
    }
  }

  private static void scattered(long start, int bits, int[] rows, int count, long[] out) {
    int low = rows[0];
    int span = rows[count - 1] - low + 1;
    if (bits == Byte.SIZE) {
      for (int i = 0; i < count; i++) {
        out[i] = MemoryUtil.getByte(start + checkIndex(rows[i] - low, span));
      }
    } else if (bits == Short.SIZE) {
      for (int i = 0; i < count; i++) {
        out[i] = MemoryUtil.getShort(start + 2L * checkIndex(rows[i] - low, span));
      }
    } else if (bits == Integer.SIZE) {
      for (int i = 0; i < count; i++) {
        out[i] = MemoryUtil.getInt(start + 4L * checkIndex(rows[i] - low, span));
      }
    } else {
      for (int i = 0; i < count; i++) {
        out[i] = MemoryUtil.getLong(start + 8L * checkIndex(rows[i] - low, span));
      }
    }
  }

  /** Of a dictionary's indices, or of offsets: signed integers of 8 to 32 bits. */
  public static void ints(ArrowBuf buffer, int bits, int base, int[] rows, int count, int[] out) {
    int low = rows[0];
    int span = rows[count - 1] - low + 1;
    long start = start(buffer, bits / Byte.SIZE, base + low, span);
    if (span == count) {
      runAsInts(start, bits, count, out);
    } else if (bits == Byte.SIZE) {
      for (int i = 0; i < count; i++) {
        out[i] = MemoryUtil.getByte(start + checkIndex(rows[i] - low, span));
      }
    } else if (bits == Short.SIZE) {
      for (int i = 0; i < count; i++) {
        out[i] = MemoryUtil.getShort(start + 2L * checkIndex(rows[i] - low, span));
      }
    } else {
      for (int i = 0; i < count; i++) {
        out[i] = MemoryUtil.getInt(start + 4L * checkIndex(rows[i] - low, span));
      }
    }
  }

  private static void runAsInts(long start, int bits, int count, int[] out) {
    if (bits == Byte.SIZE) {
      for (int i = 0; i < count; i++) {
        out[i] = MemoryUtil.getByte(start + i);
      }
    } else if (bits == Short.SIZE) {
      for (int i = 0; i < count; i++) {
        out[i] = MemoryUtil.getShort(start + ((long) i << 1));
      }
    } else {
      for (int i = 0; i < count; i++) {
        out[i] = MemoryUtil.getInt(start + ((long) i << 2));
      }
    }
  }

  /** Of floating-point numbers of 32 or 64 bits. */
  public static void doubles(
      ArrowBuf buffer, int bits, int base, int[] rows, int count, double[] out) {
    int low = rows[0];
    int span = rows[count - 1] - low + 1;
    long start = start(buffer, bits / Byte.SIZE, base + low, span);
    if (bits == Float.SIZE) {
      for (int i = 0; i < count; i++) {
        out[i] =
            Float.intBitsToFloat(MemoryUtil.getInt(start + 4L * checkIndex(rows[i] - low, span)));
      }
    } else if (span == count) {
      for (int i = 0; i < count; i++) {
        out[i] = Double.longBitsToDouble(MemoryUtil.getLong(start + ((long) i << 3)));
      }
    } else {
      for (int i = 0; i < count; i++) {
        out[i] =
            Double.longBitsToDouble(
                MemoryUtil.getLong(start + 8L * checkIndex(rows[i] - low, span)));
      }
    }
  }

  /** Of 128-bit decimals. */
  public static void decimals(
      ArrowBuf buffer, int base, int[] rows, int count, long[] lows, long[] highs) {
    int low = rows[0];
    int span = rows[count - 1] - low + 1;
    long start = start(buffer, 2 * Long.BYTES, base + low, span);
    for (int i = 0; i < count; i++) {
      long at = start + 16L * checkIndex(rows[i] - low, span);
      lows[i] = MemoryUtil.getLong(at);
      highs[i] = MemoryUtil.getLong(at + Long.BYTES);
    }
  }

  /** Of a bitmap, as 0 or 1. */
  public static void bits(ArrowBuf buffer, int base, int[] rows, int count, long[] out) {
    long start = buffer.memoryAddress();
    int size = (int) Math.min(Integer.MAX_VALUE, buffer.capacity() * Byte.SIZE);
    for (int i = 0; i < count; i++) {
      int row = checkIndex(base + rows[i], size);
      out[i] = (MemoryUtil.getByte(start + (row >>> 3)) >> (row & 7)) & 1;
    }
  }

  /** Of a validity bitmap: true where a row is null. */
  public static void nulls(ArrowBuf buffer, int base, int[] rows, int count, boolean[] out) {
    long start = buffer.memoryAddress();
    int size = (int) Math.min(Integer.MAX_VALUE, buffer.capacity() * Byte.SIZE);
    for (int i = 0; i < count; i++) {
      int row = checkIndex(base + rows[i], size);
      out[i] = ((MemoryUtil.getByte(start + (row >>> 3)) >> (row & 7)) & 1) == 0;
    }
  }

  public static void bytes(ArrowBuf buffer, long from, int length, byte[] out, int offset) {
    checkFromIndexSize(from, length, buffer.capacity());
    checkFromIndexSize(offset, length, out.length);
    MemoryUtil.copyFromMemory(buffer.memoryAddress() + from, out, offset, length);
  }
}
