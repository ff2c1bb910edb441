package dev.anabranch.database.modify;

import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Copies some columns of the rows that a statement writes, and gives up beyond a limit.
 * Thread-safe.
 */
final class CapturedRows {
  private final List<Integer> positions;
  private final long limit;
  private final List<Batch> batches = new ArrayList<>();
  private long rows;

  CapturedRows(List<Integer> positions, long limit) {
    this.positions = positions;
    this.limit = limit;
  }

  synchronized void add(Batch batch) {
    rows += batch.size();
    if (rows > limit) {
      batches.clear();
    } else if (!positions.isEmpty()) {
      Vector[] copies =
          positions.stream().map(batch::column).map(Vectors::copyOf).toArray(Vector[]::new);
      batches.add(new Batch(copies, batch.size()));
    }
  }

  List<Integer> positions() {
    return positions;
  }

  /** Absent if there were too many, or if no column is kept. */
  synchronized Optional<List<Batch>> batches() {
    return rows > limit || positions.isEmpty() ? Optional.empty() : Optional.of(batches);
  }
}
