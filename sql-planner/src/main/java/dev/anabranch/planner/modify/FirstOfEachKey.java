package dev.anabranch.planner.modify;

import dev.anabranch.engine.hash.GroupTable;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.planner.constraint.UniqueKey;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Leaves out a row if an earlier row that was kept had one of its keys. A row that is left out
 * blocks no other, so the rows must come in order, on one thread.
 */
final class FirstOfEachKey implements AutoCloseable {
  private final List<SeenKeys> keys;
  private final MemoryBudget.Reservation reservation;

  FirstOfEachKey(List<UniqueKey> keys, List<DataType> types, MemoryBudget memory) {
    this.keys = keys.stream().map(key -> new SeenKeys(key, types)).toList();
    this.reservation = memory.reservation("the keys of ON CONFLICT DO NOTHING");
  }

  /** Puts the rows to keep into {@code rowsOut}, and counts them. */
  int select(Batch batch, int[] rowsOut) {
    keys.forEach(key -> key.number(batch));
    reservation.resize(keys.stream().mapToLong(key -> key.table.retainedBytes()).sum());
    int kept = 0;
    for (int row = 0; row < batch.size(); row++) {
      boolean free = true;
      for (SeenKeys key : keys) {
        free &= key.ids[row] < 0 || !key.taken.get(key.ids[row]);
      }
      if (free) {
        rowsOut[kept++] = row;
        for (SeenKeys key : keys) {
          if (key.ids[row] >= 0) {
            key.taken.set(key.ids[row]);
          }
        }
      }
    }
    return kept;
  }

  @Override
  public void close() {
    reservation.close();
  }

  private static final class SeenKeys {
    final UniqueKey key;
    final GroupTable table;
    final BitSet taken = new BitSet();

    /** For each row of the batch the number of its key, or -1 if a part of it is null. */
    int[] ids = {};

    SeenKeys(UniqueKey key, List<DataType> types) {
      this.key = key;
      this.table = new GroupTable(key.of(types));
    }

    void number(Batch batch) {
      Vector[] parts = key.of(Arrays.asList(batch.columns())).toArray(Vector[]::new);
      ids = Batches.room(ids, batch.size());
      table.assign(parts, batch.size(), ids);
      for (Vector part : parts) {
        for (int row = 0; row < batch.size(); row++) {
          ids[row] = part.isNull(row) ? -1 : ids[row];
        }
      }
    }
  }
}
