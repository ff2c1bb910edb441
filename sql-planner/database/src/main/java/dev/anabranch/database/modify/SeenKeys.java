package dev.anabranch.database.modify;

import dev.anabranch.database.constraint.UniqueKey;
import dev.anabranch.engine.hash.GroupTable;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * The unique keys that a statement's earlier rows have claimed, for {@code ON CONFLICT}. A row
 * claims all of its keys or none, so rows must come in order, on one thread.
 */
final class SeenKeys implements AutoCloseable {
  private final List<Key> keys;
  private final MemoryBudget.Reservation reservation;

  SeenKeys(List<UniqueKey> keys, List<DataType> types, MemoryBudget memory) {
    this.keys = keys.stream().map(key -> new Key(key, types)).toList();
    this.reservation = memory.reservation("the keys of ON CONFLICT");
  }

  /** Moves to the next batch. */
  void enter(Batch batch) {
    keys.forEach(key -> key.number(batch));
    // Reserve twice the size, since the next batch may double the hash tables.
    reservation.resize(2 * keys.stream().mapToLong(key -> key.values.retainedBytes()).sum());
  }

  /** Claims the row's keys. Returns false, and claims none, if one is already claimed. */
  boolean claim(int row) {
    for (Key key : keys) {
      if (key.ids[row] >= 0 && key.claimed.get(key.ids[row])) {
        return false;
      }
    }
    for (Key key : keys) {
      if (key.ids[row] >= 0) {
        key.claimed.set(key.ids[row]);
      }
    }
    return true;
  }

  void releaseAll() {
    keys.forEach(key -> key.claimed.clear());
  }

  @Override
  public void close() {
    reservation.close();
  }

  private static final class Key {
    final UniqueKey key;
    final GroupTable values;
    final BitSet claimed = new BitSet();

    /** For each row of the batch the number of its key, or -1 if a part of it is null. */
    int[] ids = {};

    Key(UniqueKey key, List<DataType> types) {
      this.key = key;
      this.values = new GroupTable(key.of(types));
    }

    void number(Batch batch) {
      Vector[] parts = key.of(Arrays.asList(batch.columns())).toArray(Vector[]::new);
      ids = Batches.room(ids, batch.size());
      values.assign(parts, batch.size(), ids);
      for (Vector part : parts) {
        for (int row = 0; row < batch.size(); row++) {
          ids[row] = part.isNull(row) ? -1 : ids[row];
        }
      }
    }
  }
}
