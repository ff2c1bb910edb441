package dev.anabranch.storage.parquet.decode;

import static dev.anabranch.storage.parquet.decode.Bytes.longAt;

/** Reads numbers that are packed from the lowest bit up, a word at a time. */
final class BitUnpacking {
  private static final int GROUP = 8;

  private BitUnpacking() {}

  /** One number of at most 32 bits. */
  static int get(byte[] data, int start, int index, int width) {
    long bit = (long) index * width;
    return (int) ((longAt(data, start + (int) (bit >>> 3)) >>> (bit & 7)) & ((1L << width) - 1));
  }

  /** One number of 1 to 64 bits. */
  static long getLong(byte[] data, int start, int index, int width) {
    long bit = (long) index * width;
    int position = start + (int) (bit >>> 3);
    int shift = (int) bit & 7;
    long word = longAt(data, position) >>> shift;
    if (shift + width > Long.SIZE) {
      word |= (long) data[position + Long.BYTES] << (Long.SIZE - shift);
    }
    return word & (-1L >>> (Long.SIZE - width));
  }

  /** The numbers from {@code first} on. A group of eight always starts on a byte. */
  static void unpack(
      byte[] data, int start, int first, int count, int width, int[] out, int offset) {
    int done = 0;
    for (; done < count && (first + done) % GROUP != 0; done++) {
      out[offset + done] = get(data, start, first + done, width);
    }
    int groups = (count - done) / GROUP;
    int position = start + (first + done) / GROUP * width;
    if (width <= 8) {
      unpackEightPerWord(data, position, groups, width, out, offset + done);
    } else if (width <= 16) {
      unpackFourPerWord(data, position, groups, width, out, offset + done);
    } else {
      groups = 0;
    }
    for (done += groups * GROUP; done < count; done++) {
      out[offset + done] = get(data, start, first + done, width);
    }
  }

  private static void unpackEightPerWord(
      byte[] data, int position, int groups, int width, int[] out, int offset) {
    int mask = (1 << width) - 1;
    for (int at = offset; at < offset + groups * GROUP; at += GROUP, position += width) {
      long word = longAt(data, position);
      unpackFour(word, width, mask, out, at);
      unpackFour(word >>> (4 * width), width, mask, out, at + 4);
    }
  }

  private static void unpackFourPerWord(
      byte[] data, int position, int groups, int width, int[] out, int offset) {
    int mask = (1 << width) - 1;
    int half = width / 2;
    int nibble = (width & 1) * 4;
    for (int at = offset; at < offset + groups * GROUP; at += GROUP, position += width) {
      unpackFour(longAt(data, position), width, mask, out, at);
      unpackFour(longAt(data, position + half) >>> nibble, width, mask, out, at + 4);
    }
  }

  private static void unpackFour(long word, int width, int mask, int[] out, int at) {
    out[at] = (int) word & mask;
    word >>>= width;
    out[at + 1] = (int) word & mask;
    word >>>= width;
    out[at + 2] = (int) word & mask;
    out[at + 3] = (int) (word >>> width) & mask;
  }
}
