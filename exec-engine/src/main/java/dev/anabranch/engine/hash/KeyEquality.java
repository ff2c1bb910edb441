package dev.anabranch.engine.hash;

import dev.anabranch.storage.type.TypeKind.Layout;
import dev.anabranch.storage.vector.Ordering;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;

/** Compares keys for equality, null being equal to null. */
public final class KeyEquality {
  private KeyEquality() {}

  public static boolean equal(Vector[] left, int leftRow, Vector[] right, int rightRow) {
    for (int key = 0; key < left.length; key++) {
      if (Ordering.compare(left[key], leftRow, right[key], rightRow) != 0) {
        return false;
      }
    }
    return true;
  }

  /**
   * Whether row {@code rows[i]} of the keys equals row {@code ids[i]} of the flat stored keys for
   * every i. Tables match hashes first and ask this afterwards, when the answer is nearly always
   * yes, so the loops have no branch to mispredict.
   */
  static boolean allEqual(Vector[] keys, int[] rows, Vector[] stored, int[] ids, int count) {
    for (int key = 0; key < keys.length; key++) {
      if (!allEqual(keys[key].flat(), rows, stored[key], ids, count)) {
        return false;
      }
    }
    return true;
  }

  private static boolean allEqual(Vector key, int[] rows, Vector stored, int[] ids, int count) {
    if (Hashing.isPlainLong(key) && Hashing.isPlainLong(stored)) {
      long[] left = key.longs();
      long[] right = stored.longs();
      long difference = 0;
      for (int i = 0; i < count; i++) {
        difference |= left[rows[i]] ^ right[ids[i]];
      }
      return difference == 0;
    } else if (key.type().layout() == Layout.BYTES) {
      return allBytesEqual(key, rows, stored, ids, count);
    }
    for (int i = 0; i < count; i++) {
      if (Ordering.compare(key, rows[i], stored, ids[i]) != 0) {
        return false;
      }
    }
    return true;
  }

  private static boolean allBytesEqual(
      Vector key, int[] rows, Vector stored, int[] ids, int count) {
    boolean nullable = key.nulls() != null || stored.nulls() != null;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      int id = ids[i];
      if (nullable && (key.isNull(row) || stored.isNull(id))) {
        if (key.isNull(row) != stored.isNull(id)) {
          return false;
        }
        continue;
      }
      int left = key.starts()[row];
      int right = stored.starts()[id];
      if (!Arrays.equals(
          key.bytes(),
          left,
          left + key.lengths()[row],
          stored.bytes(),
          right,
          right + stored.lengths()[id])) {
        return false;
      }
    }
    return true;
  }
}
