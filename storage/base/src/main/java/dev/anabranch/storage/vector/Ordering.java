package dev.anabranch.storage.vector;

import dev.anabranch.storage.type.TypeKind;
import java.util.Arrays;

/**
 * SQL's order of values, at any depth: null is above all else and equal to null, NaN is the highest
 * number, -0.0 equals 0.0, and text goes by code point.
 */
public final class Ordering {
  private Ordering() {}

  /** Compares rows of two vectors in any encoding, of one kind and, for decimals, one scale. */
  public static int compare(Vector left, int leftRow, Vector right, int rightRow) {
    if (left.encoding() != Vector.Encoding.FLAT) {
      return compare(left.values(), valueRow(left, leftRow), right, rightRow);
    } else if (right.encoding() != Vector.Encoding.FLAT) {
      return compare(left, leftRow, right.values(), valueRow(right, rightRow));
    }
    boolean leftNull = left.isNull(leftRow);
    boolean rightNull = right.isNull(rightRow);
    if (leftNull || rightNull) {
      return Boolean.compare(leftNull, rightNull);
    }
    return switch (left.type().layout()) {
      case LONG -> compareLongs(left, leftRow, right, rightRow);
      case DOUBLE -> compare(left.doubles()[leftRow], right.doubles()[rightRow]);
      case BYTES -> compareBytes(left, leftRow, right, rightRow);
      case STRUCT ->
          left.type().kind() == TypeKind.INTERVAL
              ? IntervalVectors.compare(left, leftRow, right, rightRow)
              : compareChildren(left, leftRow, right, rightRow);
      case REPEATED -> compareElements(left, leftRow, right, rightRow);
    };
  }

  public static int compare(double left, double right) {
    return left == right ? 0 : Double.compare(left, right);
  }

  static int valueRow(Vector encoded, int row) {
    return encoded.encoding() == Vector.Encoding.CONSTANT ? 0 : encoded.ids()[row];
  }

  private static int compareLongs(Vector left, int leftRow, Vector right, int rightRow) {
    long a = left.longs()[leftRow];
    long b = right.longs()[rightRow];
    long[] leftHighs = left.highs();
    long[] rightHighs = right.highs();
    long aHigh = leftHighs == null ? a >> 63 : leftHighs[leftRow];
    long bHigh = rightHighs == null ? b >> 63 : rightHighs[rightRow];
    return aHigh == bHigh ? Long.compareUnsigned(a, b) : Long.compare(aHigh, bHigh);
  }

  /** Compares rows of two flat vectors of text or bytes, whether null or not. */
  public static int compareBytes(Vector left, int leftRow, Vector right, int rightRow) {
    int a = left.starts()[leftRow];
    int b = right.starts()[rightRow];
    return Arrays.compareUnsigned(
        left.bytes(),
        a,
        a + left.lengths()[leftRow],
        right.bytes(),
        b,
        b + right.lengths()[rightRow]);
  }

  private static int compareChildren(Vector left, int leftRow, Vector right, int rightRow) {
    int order = 0;
    for (int child = 0; order == 0 && child < left.childCount(); child++) {
      order = compare(left.child(child), leftRow, right.child(child), rightRow);
    }
    return order;
  }

  private static int compareElements(Vector left, int leftRow, Vector right, int rightRow) {
    int leftLength = left.lengths()[leftRow];
    int rightLength = right.lengths()[rightRow];
    for (int i = 0; i < Math.min(leftLength, rightLength); i++) {
      int order =
          compareChildren(left, left.starts()[leftRow] + i, right, right.starts()[rightRow] + i);
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(leftLength, rightLength);
  }
}
