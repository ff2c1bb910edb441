package dev.anabranch.storage.parquet.write;

/** Encodes Parquet's RLE/bit-packing hybrid, for levels and dictionary ids. */
final class HybridEncoder {
  /** Shorter repeats stay packed: readers are faster on a few long runs than on many short ones. */
  private static final int SHORTEST_REPEAT = 32;

  private HybridEncoder() {}

  static int bitWidth(int maxValue) {
    return Math.max(1, Integer.SIZE - Integer.numberOfLeadingZeros(maxValue));
  }

  static void encode(int[] values, int from, int to, int bitWidth, ByteSink out) {
    int unwritten = from;
    int position = from;
    while (position < to) {
      int end = position + 1;
      while (end < to && values[end] == values[position]) {
        end++;
      }
      if (end - position >= SHORTEST_REPEAT) {
        pack(values, unwritten, position, bitWidth, out);
        repeat(values[position], end - position, bitWidth, out);
        position = end;
        unwritten = end;
      } else {
        // Only the last packed run may end inside a group of eight.
        position += 8;
      }
    }
    pack(values, unwritten, to, bitWidth, out);
  }

  static void repeat(int value, int count, int bitWidth, ByteSink out) {
    out.writeVarint(count << 1);
    for (int bit = 0; bit < bitWidth; bit += 8) {
      out.write(value >>> bit);
    }
  }

  private static void pack(int[] values, int from, int to, int bitWidth, ByteSink out) {
    if (from == to) {
      return;
    }
    int groups = (to - from + 7) / 8;
    out.writeVarint(groups << 1 | 1);
    int position = out.extend((long) groups * bitWidth);
    byte[] bytes = out.array();
    long pending = 0;
    int bits = 0;
    for (int i = from; i < to; i++) {
      pending |= (long) values[i] << bits;
      bits += bitWidth;
      if (bits >= Integer.SIZE) {
        ByteSink.INTS.set(bytes, position, (int) pending);
        position += Integer.BYTES;
        pending >>>= Integer.SIZE;
        bits -= Integer.SIZE;
      }
    }
    for (; position < out.size(); position++) {
      bytes[position] = (byte) pending;
      pending >>>= 8;
    }
  }
}
