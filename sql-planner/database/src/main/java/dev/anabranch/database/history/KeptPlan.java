package dev.anabranch.database.history;

import dev.anabranch.database.result.KeptRows;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows that are put aside, in memory or on disk, for later plans to read. */
record KeptPlan(List<Field> fields, KeptRows rows) implements AutoCloseable {

  /** Reads the stream to its end, and closes it. */
  KeptPlan addAll(BatchStream stream) {
    try (stream) {
      for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
        rows.add(batch);
      }
    }
    return this;
  }

  boolean isEmpty() {
    return rows.size() == 0;
  }

  /** Each call gives new columns. */
  Plan plan() {
    return plan(0, rows.size());
  }

  Plan plan(long from, long to) {
    return StreamedRows.plan("kept rows", fields, () -> stream(from, to));
  }

  BatchStream stream() {
    return stream(0, rows.size());
  }

  private BatchStream stream(long from, long to) {
    return new BatchStream() {
      private long next = from;

      @Override
      public @Nullable Batch next() {
        if (next == to) {
          return null;
        }
        KeptRows.Page page = rows.pageOf(next);
        int first = (int) (next - page.start());
        int end = (int) Math.min(page.rows().size(), to - page.start());
        next += end - first;
        return end - first == page.rows().size()
            ? page.rows()
            : select(page.rows(), IntStream.range(first, end).toArray(), end - first);
      }
    };
  }

  /** Some rows of a batch, which last as long as it does. */
  static Batch select(Batch batch, int[] positions, int count) {
    Vector[] columns = new Vector[batch.columns().length];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = new Vector(batch.column(i).type());
      Vectors.gather(batch.column(i), positions, count, columns[i]);
    }
    return new Batch(columns, count);
  }

  @Override
  public void close() {
    rows.close();
  }
}
