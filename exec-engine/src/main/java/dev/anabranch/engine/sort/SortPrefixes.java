package dev.anabranch.engine.sort;

import dev.anabranch.storage.vector.TextPrefix;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;

/** Reduces a sort key to a long. A lesser one sorts first, and equal ones may sort either way. */
public final class SortPrefixes {
  private SortPrefixes() {}

  public static void of(Vector key, SortField field, int count, long[] out) {
    Vector flat = key.flat();
    long flip = field.descending() ? -1 : 0;
    switch (flat.type().layout()) {
      case LONG -> ofLongs(flat, flip, count, out);
      case DOUBLE -> {
        double[] values = flat.doubles();
        for (int row = 0; row < count; row++) {
          long bits = Double.doubleToLongBits(values[row] + 0.0);
          out[row] = bits ^ (bits >> 63 >>> 1) ^ flip;
        }
      }
      case BYTES -> {
        for (int row = 0; row < count; row++) {
          out[row] = TextPrefix.of(flat.bytes(), flat.starts()[row], flat.lengths()[row]) ^ flip;
        }
      }
      case STRUCT, REPEATED -> Arrays.fill(out, 0, count, 0);
    }
    boolean[] nulls = flat.nulls();
    long ofNull = field.nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
    for (int row = 0; nulls != null && row < count; row++) {
      out[row] = nulls[row] ? ofNull : out[row];
    }
  }

  private static void ofLongs(Vector flat, long flip, int count, long[] out) {
    long[] values = flat.longs();
    for (int row = 0; row < count; row++) {
      out[row] = values[row] ^ flip;
    }
    long[] highs = flat.highs();
    for (int row = 0; highs != null && row < count; row++) {
      if (highs[row] != values[row] >> 63) {
        out[row] = (highs[row] < 0 ? Long.MIN_VALUE : Long.MAX_VALUE) ^ flip;
      }
    }
  }
}
