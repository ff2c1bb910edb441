package dev.anabranch.engine.function;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Searches and steps through UTF-8 without decoding it. */
public final class Utf8 {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;

  private Utf8() {}

  /** The position {@code characters} after {@code from}, or {@code end} if that comes first. */
  public static int skip(byte[] bytes, int from, int end, long characters) {
    int position = from;
    long left = characters;
    // Eight bytes of ASCII are eight characters.
    while (left > Long.BYTES
        && position < end - Long.BYTES
        && ((long) WORDS.get(bytes, position) & (ONES << 7)) == 0
        && !isContinuation(bytes[position + Long.BYTES])) {
      position += Long.BYTES;
      left -= Long.BYTES;
    }
    for (; left > 0 && position < end; left--) {
      do {
        position++;
      } while (position < end && isContinuation(bytes[position]));
    }
    return position;
  }

  /** SWAR: counts the continuation bytes, which start with the bits 10, eight at a time. */
  public static int count(byte[] bytes, int from, int end) {
    int characters = end - from;
    int at = from;
    for (; at <= end - Long.BYTES; at += Long.BYTES) {
      long word = (long) WORDS.get(bytes, at);
      characters -= Long.bitCount(word & ~(word << 1) & (ONES << 7));
    }
    for (; at < end; at++) {
      characters -= (bytes[at] + 64) >>> 31;
    }
    return characters;
  }

  public static boolean isContinuation(byte value) {
    return value < -64;
  }

  /** Whether {@code part} is at {@code at}, where there must be room for it. */
  public static boolean isAt(byte[] bytes, int at, byte[] part) {
    return part.length == 1
        ? bytes[at] == part[0]
        : Arrays.equals(bytes, at, at + part.length, part, 0, part.length);
  }

  /**
   * The first offset of {@code part}, or -1. SWAR: tests its first and last byte at eight offsets
   * at once.
   */
  public static int indexOf(byte[] bytes, int from, int end, byte[] part) {
    int reach = part.length - 1;
    if (reach < 0) {
      return from;
    }
    long firsts = (part[0] & 0xFF) * ONES;
    long lasts = (part[reach] & 0xFF) * ONES;
    int stop = end - reach;
    int wordStop = Math.min(stop, bytes.length - reach - 7);
    int at = from;
    for (; at < wordStop; at += 8) {
      long misses =
          ((long) WORDS.get(bytes, at) ^ firsts) | ((long) WORDS.get(bytes, at + reach) ^ lasts);
      for (long hits = (misses - ONES) & ~misses & (ONES << 7); hits != 0; hits &= hits - 1) {
        int candidate = at + (Long.numberOfTrailingZeros(hits) >> 3);
        if (candidate < stop && isAt(bytes, candidate, part)) {
          return candidate;
        }
      }
    }
    for (; at < stop; at++) {
      if (isAt(bytes, at, part)) {
        return at;
      }
    }
    return -1;
  }
}
