package dev.anabranch.engine.hash;

import dev.anabranch.storage.type.TypeKind.Layout;
import dev.anabranch.storage.vector.Ordering;
import dev.anabranch.storage.vector.Vector;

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
    if (key.type().layout() == Layout.LONG && key.highs() == null && stored.highs() == null) {
      return sameNulls(key, rows, stored, ids, count) && sameLongs(key, rows, stored, ids, count);
    } else if (key.type().layout() == Layout.BYTES) {
      return sameNulls(key, rows, stored, ids, count) && sameBytes(key, rows, stored, ids, count);
    }
    for (int i = 0; i < count; i++) {
      if (Ordering.compare(key, rows[i], stored, ids[i]) != 0) {
        return false;
      }
    }
    return true;
  }

  private static boolean sameNulls(Vector key, int[] rows, Vector stored, int[] ids, int count) {
    boolean[] left = key.nulls();
    boolean[] right = stored.nulls();
    boolean differ = false;
    for (int i = 0; (left != null || right != null) && i < count; i++) {
      differ |= (left != null && left[rows[i]]) ^ (right != null && right[ids[i]]);
    }
    return !differ;
  }

  /** Skips the rows where the key is null. */
  private static boolean sameLongs(Vector key, int[] rows, Vector stored, int[] ids, int count) {
    long[] left = key.longs();
    long[] right = stored.longs();
    boolean[] nulls = key.nulls();
    long difference = 0;
    for (int i = 0; i < count; i++) {
      difference |= nulls != null && nulls[rows[i]] ? 0 : left[rows[i]] ^ right[ids[i]];
    }
    return difference == 0;
  }

  /** Skips the rows where the key is null. */
  private static boolean sameBytes(Vector key, int[] rows, Vector stored, int[] ids, int count) {
    boolean[] nulls = key.nulls();
    byte[] left = key.bytes();
    int[] leftStarts = key.starts();
    int[] leftLengths = key.lengths();
    byte[] right = stored.bytes();
    int[] rightStarts = stored.starts();
    int[] rightLengths = stored.lengths();
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      int length = leftLengths[row];
      if ((nulls == null || !nulls[row])
          && (length != rightLengths[ids[i]]
              || !Hashing.sameWords(left, leftStarts[row], right, rightStarts[ids[i]], length))) {
        return false;
      }
    }
    return true;
  }
}
