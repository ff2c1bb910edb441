package dev.anabranch.storage.parquet.write;

import java.util.Arrays;

/**
 * Assigns dictionary ids to an array's distinct values, in order of first use. Reuses its tables.
 */
public final class DistinctValues {
  /** The answer when there are more different values than the caller's limit. */
  public static final int TOO_MANY = -1;

  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  private int[] slots = {};
  private int[] ids = {};
  private int[] firstRows = {};
  private long[] keys = {};
  private int shift;
  private int mask;

  /** For each row, the number of its value. */
  public int[] ids() {
    return ids;
  }

  /** For each number, the first row that has its value. */
  public int[] firstRows() {
    return firstRows;
  }

  /** Returns how many different values there are. */
  public int ofLongs(long[] values, int count, int limit) {
    prepare(count, limit);
    int distinct = 0;
    for (int row = 0; row < count; row++) {
      long value = values[row];
      int slot = (int) (mix(value) >>> shift);
      while (slots[slot] != 0 && keys[slots[slot] - 1] != value) {
        slot = (slot + 1) & mask;
      }
      if (slots[slot] == 0) {
        if (distinct == limit) {
          return TOO_MANY;
        }
        keys[distinct] = value;
        firstRows[distinct] = row;
        slots[slot] = ++distinct;
      }
      ids[row] = slots[slot] - 1;
    }
    return distinct;
  }

  /** Returns how many different slices there are. */
  public int ofBytes(byte[] bytes, int[] starts, int[] lengths, int count, int limit) {
    prepare(count, limit);
    int distinct = 0;
    for (int row = 0; row < count; row++) {
      int start = starts[row];
      int length = lengths[row];
      long key = key(bytes, start, length);
      int slot = (int) (mix(key) >>> shift);
      for (; slots[slot] != 0; slot = (slot + 1) & mask) {
        int id = slots[slot] - 1;
        if (keys[id] == key) {
          int other = firstRows[id];
          if (key >= 0
              || Arrays.equals(
                  bytes,
                  start,
                  start + length,
                  bytes,
                  starts[other],
                  starts[other] + lengths[other])) {
            break;
          }
        }
      }
      if (slots[slot] == 0) {
        if (distinct == limit) {
          return TOO_MANY;
        }
        keys[distinct] = key;
        firstRows[distinct] = row;
        slots[slot] = ++distinct;
      }
      ids[row] = slots[slot] - 1;
    }
    return distinct;
  }

  /** The value itself with its length if it is under eight bytes, or else a negative hash. */
  private static long key(byte[] bytes, int start, int length) {
    long key = length;
    if (length < Long.BYTES) {
      if (start + Long.BYTES <= bytes.length) {
        return key << 56 | ((long) ByteSink.LONGS.get(bytes, start) & ((1L << (8 * length)) - 1));
      }
      key <<= 56;
      for (int i = 0; i < length; i++) {
        key |= (bytes[start + i] & 0xFFL) << (8 * i);
      }
      return key;
    }
    int last = start + length - Long.BYTES;
    for (int position = start; position < last; position += Long.BYTES) {
      key = mix(key ^ (long) ByteSink.LONGS.get(bytes, position));
    }
    return mix(key ^ (long) ByteSink.LONGS.get(bytes, last)) | Long.MIN_VALUE;
  }

  private static long mix(long value) {
    return (value ^ value >>> 32) * MULTIPLIER;
  }

  private void prepare(int count, int limit) {
    int capacity = Integer.highestOneBit(Math.max(1, limit)) * 4;
    if (slots.length < capacity) {
      slots = new int[capacity];
      firstRows = new int[capacity / 2];
      keys = new long[capacity / 2];
    } else {
      Arrays.fill(slots, 0, capacity, 0);
    }
    if (ids.length < count) {
      ids = new int[count];
    }
    mask = capacity - 1;
    shift = Long.numberOfLeadingZeros(mask);
  }
}
