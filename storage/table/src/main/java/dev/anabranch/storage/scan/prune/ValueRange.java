package dev.anabranch.storage.scan.prune;

import dev.anabranch.storage.parquet.Projection;
import dev.anabranch.storage.parquet.RowGroup;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Vector;
import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestFile.PartitionFieldSummary;
import org.jspecify.annotations.Nullable;

/**
 * What some rows of a column may hold.
 *
 * @param min a {@link BoundValues key} at or below every value but NaN, or null if unknown
 * @param max likewise, at or above them
 */
public record ValueRange(
    @Nullable Object min,
    @Nullable Object max,
    boolean mayHaveValue,
    boolean mayHaveNull,
    boolean mayHaveNaN) {
  public static final ValueRange UNKNOWN = new ValueRange(null, null, true, true, false);
  static final ValueRange NAN = exactly(Double.NaN);

  static ValueRange exactly(@Nullable Object key) {
    return new ValueRange(key, key, key != null, key == null, false);
  }

  /** Of rows that all hold this Java value. */
  public static ValueRange constant(DataType type, @Nullable Object value) {
    return type.kind().isNested()
        ? UNKNOWN
        : exactly(value == null ? null : BoundValues.ofJava(type, value));
  }

  public static ValueRange of(ContentFile<?> file, int fieldId, DataType type) {
    if (type.kind().isNested()) {
      return UNKNOWN;
    }
    Long nulls = get(file.nullValueCounts(), fieldId);
    Long nans = get(file.nanValueCounts(), fieldId);
    return bounded(
        type,
        BoundValues.ofBound(type, get(file.lowerBounds(), fieldId)),
        BoundValues.ofBound(type, get(file.upperBounds(), fieldId)),
        nulls == null || nulls != file.recordCount(),
        nulls == null || nulls != 0,
        nans == null || nans != 0);
  }

  public static ValueRange of(RowGroup group, Projection column) {
    DataType type = column.type();
    if (type.kind().isNested()) {
      return UNKNOWN;
    }
    if (column.source() == null) {
      return constant(type, column.constant());
    }
    return of(group.summary(column), group.rows(), type);
  }

  /** Of a chunk or a page with so many rows. */
  public static ValueRange of(RowGroup.Summary summary, int rows, DataType type) {
    return bounded(
        type,
        keyOf(summary.min()),
        keyOf(summary.max()),
        summary.nulls() != rows,
        summary.nulls() != 0,
        summary.nans() != 0);
  }

  static ValueRange of(PartitionFieldSummary summary, DataType type) {
    return bounded(
        type,
        BoundValues.ofBound(type, summary.lowerBound()),
        BoundValues.ofBound(type, summary.upperBound()),
        true,
        summary.containsNull(),
        !Boolean.FALSE.equals(summary.containsNaN()));
  }

  static ValueRange between(DataType type, @Nullable ByteBuffer lower, @Nullable ByteBuffer upper) {
    return bounded(
        type, BoundValues.ofBound(type, lower), BoundValues.ofBound(type, upper), true, true, true);
  }

  private static ValueRange bounded(
      DataType type,
      @Nullable Object min,
      @Nullable Object max,
      boolean mayHaveValue,
      boolean mayHaveNull,
      boolean mayHaveNaN) {
    // A NaN in one bound shows that the writer mishandled NaN, so neither bound is trusted.
    boolean sound =
        !isNaN(min)
            && !isNaN(max)
            && (min == null || max == null || BoundValues.compare(min, max) <= 0);
    return new ValueRange(
        sound ? min : null,
        sound ? max : null,
        mayHaveValue,
        mayHaveNull,
        mayHaveNaN && mayHaveValue && type.kind().isFloatingPoint());
  }

  /** False only if no row can equal the {@link BoundValues key}. */
  public boolean mayHold(Object key) {
    return (mayHaveNaN && isNaN(key))
        || (mayHaveValue
            && (min == null || BoundValues.compare(min, key) <= 0)
            && (max == null || BoundValues.compare(max, key) >= 0));
  }

  private static boolean isNaN(@Nullable Object key) {
    return key instanceof Double number && number.isNaN();
  }

  private static @Nullable Object keyOf(@Nullable Vector bound) {
    return bound == null ? null : BoundValues.ofVector(bound);
  }

  static <T> @Nullable T get(@Nullable Map<Integer, T> byField, int fieldId) {
    return byField == null ? null : byField.get(fieldId);
  }
}
