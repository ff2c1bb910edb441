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
 * The keys that earlier rows have taken. A row takes all of its keys or none, so the rows must come
 * in order, on one thread.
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
    // The next batch may double the arrays.
    reservation.resize(2 * keys.stream().mapToLong(key -> key.values.retainedBytes()).sum());
  }

  /** Answers false, and takes nothing, if one of the row's keys is taken. */
  boolean take(int row) {
    for (Key key : keys) {
      if (key.ids[row] >= 0 && key.taken.get(key.ids[row])) {
        return false;
      }
    }
    for (Key key : keys) {
      if (key.ids[row] >= 0) {
        key.taken.set(key.ids[row]);
      }
    }
    return true;
  }

  void releaseAll() {
    keys.forEach(key -> key.taken.clear());
  }

  @Override
  public void close() {
    reservation.close();
  }

  private static final class Key {
    final UniqueKey key;
    final GroupTable values;
    final BitSet taken = new BitSet();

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
