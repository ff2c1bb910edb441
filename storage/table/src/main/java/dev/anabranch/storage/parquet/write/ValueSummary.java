package dev.anabranch.storage.parquet.write;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The statistics of one column in a page, chunk or file.
 *
 * @param entries values, nulls included
 * @param bounds of the values that are neither null nor NaN; absent if there are none
 */
record ValueSummary(long entries, long nulls, long nans, @Nullable Bounds bounds) {
  static final ValueSummary EMPTY = new ValueSummary(0, 0, 0, null);

  /**
   * Limits in the plain encoding, without a length.
   *
   * @param exact false if a long value was cut
   */
  record Bounds(byte[] lower, byte[] upper, boolean exact) {
    /** Parquet requires a lower bound of zero to be -0.0, and an upper one +0.0. */
    Bounds coveringZeros(LeafColumn column) {
      if (!column.isFloatingPoint()) {
        return this;
      }
      byte[] zero = new byte[lower.length];
      byte[] negativeZero = zero.clone();
      negativeZero[zero.length - 1] = Byte.MIN_VALUE;
      return new Bounds(
          Arrays.equals(lower, zero) ? negativeZero : lower,
          Arrays.equals(upper, negativeZero) ? zero : upper,
          exact);
    }
  }

  ValueSummary plus(ValueSummary other, LeafColumn column) {
    Bounds both = bounds == null ? other.bounds : bounds;
    if (bounds != null && other.bounds != null) {
      both =
          new Bounds(
              column.compare(bounds.lower, other.bounds.lower) <= 0
                  ? bounds.lower
                  : other.bounds.lower,
              column.compare(bounds.upper, other.bounds.upper) >= 0
                  ? bounds.upper
                  : other.bounds.upper,
              bounds.exact && other.bounds.exact);
    }
    return new ValueSummary(entries + other.entries, nulls + other.nulls, nans + other.nans, both);
  }
}
