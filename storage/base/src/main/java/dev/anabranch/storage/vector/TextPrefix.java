package dev.anabranch.storage.vector;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** The first eight bytes of a text, as a long that sorts as the text does, apart from ties. */
public final class TextPrefix {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private TextPrefix() {}

  public static long of(byte[] bytes, int start, int length) {
    long word = 0;
    if (start <= bytes.length - Long.BYTES) {
      // Two shifts, since one of 64 bits would shift nothing.
      int half = 4 * Math.min(length, Long.BYTES);
      word = (long) LONGS.get(bytes, start) & ~(-1L >>> half >>> half);
    } else {
      for (int i = 0; i < length; i++) {
        word |= (bytes[start + i] & 0xFFL) << (56 - 8 * i);
      }
    }
    return word ^ Long.MIN_VALUE;
  }
}
