package dev.anabranch.engine.hash;

import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.List;

/** Numbers distinct keys from 0 as they first appear, and keeps them. For one thread. */
public final class GroupTable {
  private final Vector[] keys;
  private long[] slots = Slots.forRows(0);
  private int size;
  private int[] hashes = {};
  private int[] newRows = {};

  public GroupTable(List<DataType> types) {
    keys = types.stream().map(Vector::new).toArray(Vector[]::new);
  }

  public int size() {
    return size;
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
    Hashing.hash(input, count, hashes);
    reserve(size + count);
    int added = assignByHash(count, ids);
    store(input, added);
    if (added < count && !KeyEquality.allEqual(input, Vectors.allRows(count), keys, ids, count)) {
      resolveCollisions(input, count, ids);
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
    if (groups <= slots.length / 2) {
      return;
    }
    long[] grown = Slots.forRows(groups);
    int shift = Slots.shift(grown);
    for (long slot : slots) {
      if (slot != 0) {
        int at = Slots.hash(slot) >>> shift;
        while (grown[at] != 0) {
          at = (at + 1) & (grown.length - 1);
        }
        grown[at] = slot;
      }
    }
    slots = grown;
  }

  public long retainedBytes() {
    long bytes = 8L * slots.length;
    for (Vector key : keys) {
      bytes += key.retainedBytes();
    }
    return bytes;
  }
}
