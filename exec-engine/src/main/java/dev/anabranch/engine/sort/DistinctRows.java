package dev.anabranch.engine.sort;

import dev.anabranch.engine.operator.Batches;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorted rows, without those that tie with the one before. */
public final class DistinctRows implements BatchStream {
  private final BatchStream sorted;
  private final Ties ties;
  private final Vector[] outputs;
  private int[] rows = {};

  public DistinctRows(BatchStream sorted, List<DataType> types, List<SortField> fields) {
    this.sorted = sorted;
    this.ties = new Ties(types, fields);
    this.outputs = Batches.newVectors(types);
  }

  @Override
  public @Nullable Batch next() {
    for (Batch batch = sorted.next(); batch != null; batch = sorted.next()) {
      rows = Batches.room(rows, batch.size());
      int count = ties.findStarts(batch, rows);
      if (count > 0) {
        return Batches.gather(batch.columns(), rows, count, outputs);
      }
    }
    return null;
  }

  @Override
  public void close() {
    sorted.close();
  }
}
