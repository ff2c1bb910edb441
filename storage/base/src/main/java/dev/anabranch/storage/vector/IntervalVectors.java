package dev.anabranch.storage.vector;

import dev.anabranch.storage.type.Interval;
import dev.anabranch.storage.type.Micros;

/** Reads and writes the rows of a flat vector of intervals. */
public final class IntervalVectors {
  private IntervalVectors() {}

  public static Interval get(Vector flat, int row) {
    return new Interval(
        (int) flat.child(0).longs()[row],
        (int) flat.child(1).longs()[row],
        flat.child(2).longs()[row]);
  }

  public static void set(Vector flat, int row, Interval value) {
    flat.child(0).longs()[row] = value.months();
    flat.child(1).longs()[row] = value.days();
    flat.child(2).longs()[row] = value.micros();
  }

  static int compare(Vector left, int leftRow, Vector right, int rightRow) {
    Interval a = get(left, leftRow);
    Interval b = get(right, rightRow);
    int order = Long.compare(a.wholeDays(), b.wholeDays());
    return order != 0 ? order : Long.compare(a.restOfDay(), b.restOfDay());
  }

  /** The same for intervals that compare equal. */
  public static long hash(Vector flat, int row) {
    Interval value = get(flat, row);
    return value.wholeDays() * Micros.PER_DAY + value.restOfDay();
  }
}
