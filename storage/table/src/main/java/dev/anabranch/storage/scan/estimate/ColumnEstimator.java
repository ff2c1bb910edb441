package dev.anabranch.storage.scan.estimate;

import dev.anabranch.storage.scan.prune.BoundValues;
import dev.anabranch.storage.scan.prune.ValueRange;
import dev.anabranch.storage.source.FieldEstimate;
import dev.anabranch.storage.type.DataType;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Estimates one column's range, nulls and distinct values from statistics and a sample. */
public final class ColumnEstimator {
  private final DataType type;
  private @Nullable Object min;
  private @Nullable Object max;
  private double rowsCounted;
  private double nulls;
  private int parts;

  public ColumnEstimator(DataType type) {
    this.type = type;
  }

  /** A negative count of nulls is unknown. */
  public void add(ValueRange range, long rows, long nullCount) {
    if (range.min() != null && (min == null || BoundValues.compare(range.min(), min) < 0)) {
      min = range.min();
    }
    if (range.max() != null && (max == null || BoundValues.compare(range.max(), max) > 0)) {
      max = range.max();
    }
    if (nullCount >= 0) {
      rowsCounted += (double) rows;
      nulls += (double) nullCount;
    }
    parts++;
  }

  public FieldEstimate finish(double rows, ColumnSample sample) {
    double nullFraction =
        rowsCounted > 0
            ? nulls / rowsCounted
            : (sample.rows() - sample.values()) / Math.max(1.0, sample.rows());
    double values = rows * (1 - nullFraction);
    double distinct = sample.distinctAmong(values);
    if (distinct == 1 && min != null && max != null && BoundValues.compare(min, max) != 0) {
      // Constant in the sample but not overall, so the files are probably partitioned by it.
      distinct = Math.max(2, parts);
    }
    double possible = possibleValues();
    distinct = Double.isNaN(distinct) || possible < distinct ? possible : distinct;
    return new FieldEstimate(Math.min(distinct, values), nullFraction, bound(min), bound(max));
  }

  private @Nullable Object bound(@Nullable Object key) {
    return BoundValues.toJava(type, key);
  }

  private double possibleValues() {
    if (min instanceof Long low && max instanceof Long high) {
      return high.doubleValue() - low.doubleValue() + 1;
    }
    return min instanceof BigDecimal low && max instanceof BigDecimal high
        ? high.subtract(low).unscaledValue().doubleValue() + 1
        : Double.NaN;
  }
}
