package dev.anabranch.storage.source;

import org.jspecify.annotations.Nullable;

/**
 * What a column roughly holds.
 *
 * @param distinct how many different values; NaN if unknown
 * @param min a Java value of the column's type, or null if unknown; so is {@code max}
 */
public record FieldEstimate(
    double distinct, double nullFraction, @Nullable Object min, @Nullable Object max) {
  public static final FieldEstimate UNKNOWN = new FieldEstimate(Double.NaN, 0, null, null);
}
