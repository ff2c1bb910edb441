package dev.anabranch.engine.hash;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.vector.Vector;

/**
 * The layout of a hash table with linear probing. A slot is a long with the 32-bit hash in its high
 * half and the row number plus one in its low half, or 0 if empty. The hash's top bits choose the
 * slot, so a resize reads no key and writes almost sequentially.
 */
final class Slots {
  private static final int MAX_ROWS = 1 << 29;

  private Slots() {}

  /** A table that {@code rows} fill at most half. */
  static long[] forRows(int rows) {
    return new long[countFor(rows)];
  }

  static int countFor(int rows) {
    if (rows > MAX_ROWS) {
      throw SqlState.LIMIT_EXCEEDED.error("A hash table would hold more than %,d keys.", MAX_ROWS);
    }
    return Integer.highestOneBit(Math.max(rows, 4) - 1) * 4;
  }

  /** How far to shift a hash to get its first slot. */
  static int shift(long[] slots) {
    return Integer.numberOfLeadingZeros(slots.length) + 1;
  }

  static long of(int hash, int row) {
    return (long) hash << 32 | (row + 1);
  }

  static int hash(long slot) {
    return (int) (slot >>> 32);
  }

  /** The row; -1 for an empty slot. */
  static int row(long slot) {
    return (int) slot - 1;
  }

  /** Stores a slot whose key the table does not have. */
  static void addNew(long[] slots, long slot) {
    int at = hash(slot) >>> shift(slots);
    while (slots[at] != 0) {
      at = (at + 1) & (slots.length - 1);
    }
    slots[at] = slot;
  }

  /** The first slot that is empty or has this hash. */
  static int findHash(long[] slots, int shift, int hash) {
    int mask = slots.length - 1;
    int at = hash >>> shift;
    while (hash(slots[at]) != hash && slots[at] != 0) {
      at = (at + 1) & mask;
    }
    return at;
  }

  /** The first slot that is empty or has this key. */
  static int findKey(long[] slots, int hash, Vector[] keys, int row, Vector[] stored) {
    int at = hash >>> shift(slots);
    while (slots[at] != 0
        && !(hash(slots[at]) == hash && KeyEquality.equal(keys, row, stored, row(slots[at])))) {
      at = (at + 1) & (slots.length - 1);
    }
    return at;
  }
}
