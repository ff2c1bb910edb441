package dev.anabranch.storage.source;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Reads a source without the engine. */
public final class RowSources {
  private RowSources() {}

  /** Passes the first {@code width} fields of all rows to the action, in order, on this thread. */
  public static void forEachBatch(
      RowSource source, int width, int batchRows, MemoryBudget memory, Consumer<Batch> action) {
    forEachBatch(source, IntStream.range(0, width).boxed().toList(), batchRows, memory, action);
  }

  /** The same for the fields at these positions. */
  public static void forEachBatch(
      RowSource source,
      List<Integer> fields,
      int batchRows,
      MemoryBudget memory,
      Consumer<Batch> action) {
    int width = fields.size();
    Cancellation cancellation = Cancellation.current();
    ScanRequest request =
        new ScanRequest(
            fields, Pruning.KEEP_ALL, batchRows, memory, cancellation, new ScanCounters());
    try (Scan scan = source.scan(request);
        Scan.Reader reader = scan.newReader()) {
      for (int morsel = 0; morsel < scan.morselCount(); morsel++) {
        reader.open(morsel);
        for (int rows = reader.advance(); rows > 0; rows = reader.advance()) {
          cancellation.check();
          Vector[] columns = new Vector[width];
          for (int column = 0; column < width; column++) {
            columns[column] = reader.read(column, Vectors.allRows(rows), rows);
          }
          action.accept(new Batch(columns, rows));
        }
      }
    }
  }
}
