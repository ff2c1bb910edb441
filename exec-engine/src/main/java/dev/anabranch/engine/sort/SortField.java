package dev.anabranch.engine.sort;

import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan.SortKey;
import dev.anabranch.storage.vector.Ordering;
import dev.anabranch.storage.vector.Vector;
import java.util.List;
import java.util.function.IntPredicate;

/** A sort key, by its position in a batch. */
public record SortField(int position, boolean descending, boolean nullsFirst) {
  public static List<SortField> of(List<SortKey> keys, List<Column> columns) {
    return keys.stream()
        .map(
            key -> new SortField(columns.indexOf(key.column()), key.descending(), key.nullsFirst()))
        .toList();
  }

  /** Negative if the left row comes first. */
  public static int compare(
      List<SortField> fields, Vector[] left, int leftRow, Vector[] right, int rightRow) {
    int order = 0;
    for (int i = 0; order == 0 && i < fields.size(); i++) {
      SortField field = fields.get(i);
      order = field.compare(left[field.position], leftRow, right[field.position], rightRow);
    }
    return order;
  }

  public int compare(Vector left, int leftRow, Vector right, int rightRow) {
    boolean leftNull = left.isNull(leftRow);
    boolean rightNull = right.isNull(rightRow);
    if (leftNull || rightNull) {
      return nullsFirst
          ? Boolean.compare(rightNull, leftNull)
          : Boolean.compare(leftNull, rightNull);
    }
    int order = Ordering.compare(left, leftRow, right, rightRow);
    return descending ? -order : order;
  }

  /** Binary search for the first index in {@code from..to} that passes; {@code to} if none does. */
  public static int firstWhere(int from, int to, IntPredicate test) {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (test.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  /** As {@link #firstWhere}, by exponential search outwards from a guess. */
  public static int firstNear(int guess, int from, int to, IntPredicate test) {
    int low = Math.max(from, Math.min(to, guess));
    int high = low;
    for (long step = 1; high < to && !test.test(high); step *= 2) {
      low = high + 1;
      high = (int) Math.min(to, high + step);
    }
    for (long step = 1; low > from && low <= guess && test.test(low - 1); step *= 2) {
      high = low - 1;
      low = (int) Math.max(from, high - step + 1);
    }
    return firstWhere(low, high, test);
  }
}
