package dev.anabranch.engine.hash;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.List;

/**
 * A hash table that gives each distinct key a group number, from 0 in order of appearance. Not
 * thread-safe. While a single integer key arrives sorted, as ids and times often do, it only
 * compares neighbours and hashes nothing.
 */
public final class GroupTable {
  private static final int SLOTS_BETWEEN_CHECKS = 1 << 20;

  private final Vector[] keys;
  private long[] slots = Slots.forRows(0);
  private int size;
  private boolean sorted;
  private int expected;
  private int[] hashes = {};
  private int[] newRows = {};

  public GroupTable(List<DataType> types) {
    keys = new Vector[types.size()];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = new Vector(types.get(i));
    }
    sorted = keys.length == 1;
  }

  public int size() {
    return size;
  }

  public boolean isHashing() {
    return !sorted;
  }

  /** Flat vectors with a row for each group. */
  public Vector[] keys() {
    return keys;
  }

  /** Puts each row's group into {@code ids}, and makes the groups that are missing. */
  public void assign(Vector[] input, int count, int[] ids) {
    if (hashes.length < count) {
      hashes = new int[count];
      newRows = new int[count];
    }
    if (sorted && count > 0) {
      if (staysSorted(input[0].flat(), count)) {
        assignSorted(input, count, ids);
        return;
      }
      startHashing(size + count);
    }
    Hashing.hash(input, count, hashes);
    reserve(size + count);
    int added = assignByHash(count, ids);
    store(input, added);
    if (added < count && !KeyEquality.allEqual(input, Vectors.allRows(count), keys, ids, count)) {
      resolveCollisions(input, count, ids);
    }
  }

  private boolean staysSorted(Vector key, int count) {
    if (!Hashing.isPlainLong(key)) {
      return false;
    }
    long[] values = key.longs();
    long previous = size == 0 ? Long.MIN_VALUE : keys[0].longs()[size - 1];
    for (int row = 0; row < count; row++) {
      if (values[row] < previous) {
        return false;
      }
      previous = values[row];
    }
    return true;
  }

  private void assignSorted(Vector[] input, int count, int[] ids) {
    long[] values = input[0].flat().longs();
    long previous = size == 0 ? ~values[0] : keys[0].longs()[size - 1];
    int last = size - 1;
    int added = 0;
    for (int row = 0; row < count; row++) {
      long difference = values[row] ^ previous;
      newRows[added] = row;
      added += (int) ((difference | -difference) >>> 63);
      ids[row] = last + added;
      previous = values[row];
    }
    store(input, added);
  }

  private void startHashing(int groups) {
    sorted = false;
    slots = Slots.forRows(Math.max(groups, expected));
    for (int from = 0; from < size; from += hashes.length) {
      Cancellation.current().check();
      int count = Math.min(hashes.length, size - from);
      Hashing.hash(keys, from, count, hashes);
      for (int i = 0; i < count; i++) {
        Slots.addNew(slots, Slots.of(hashes[i], from + i));
      }
    }
  }

  private int assignByHash(int count, int[] ids) {
    long[] table = slots;
    int shift = Slots.shift(table);
    int added = 0;
    for (int row = 0; row < count; row++) {
      int at = Slots.findHash(table, shift, hashes[row]);
      if (table[at] == 0) {
        table[at] = Slots.of(hashes[row], size + added);
        newRows[added++] = row;
      }
      ids[row] = Slots.row(table[at]);
    }
    return added;
  }

  private void resolveCollisions(Vector[] input, int count, int[] ids) {
    for (int row = 0; row < count; row++) {
      if (!KeyEquality.equal(input, row, keys, ids[row])) {
        int at = Slots.findKey(slots, hashes[row], input, row, keys);
        if (slots[at] == 0) {
          slots[at] = Slots.of(hashes[row], size);
          newRows[0] = row;
          store(input, 1);
        }
        ids[row] = Slots.row(slots[at]);
      }
    }
  }

  private void store(Vector[] input, int added) {
    for (int key = 0; added > 0 && key < keys.length; key++) {
      Vectors.append(input[key], newRows, added, keys[key]);
    }
    size += added;
  }

  /** Makes room for that many groups in all. */
  public void reserve(int groups) {
    expected = Math.max(expected, groups);
    if (sorted || groups <= slots.length / 2) {
      return;
    }
    long[] grown = Slots.forRows(groups);
    for (int from = 0; from < slots.length; from += SLOTS_BETWEEN_CHECKS) {
      Cancellation.current().check();
      int end = Math.min(slots.length, from + SLOTS_BETWEEN_CHECKS);
      for (int at = from; at < end; at++) {
        if (slots[at] != 0) {
          Slots.addNew(grown, slots[at]);
        }
      }
    }
    slots = grown;
  }

  public long retainedBytes() {
    // Count the slots even while the input is sorted: the next batch may need them.
    long bytes = 8L * (sorted ? Slots.countFor(size) : slots.length);
    for (Vector key : keys) {
      bytes += key.retainedBytes();
    }
    return bytes;
  }
}
