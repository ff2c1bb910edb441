package dev.anabranch.engine.operator;

import dev.anabranch.engine.spill.StoredBatch;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind.Layout;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Batches in memory or on disk, in order, which can be read any number of times. */
public record StoredRows(List<DataType> types, List<StoredBatch> batches) {
  private static final int MORSEL_ROWS = 16_384;
  private static final int PARALLEL_COPY_ROWS = 32_768;

  public long rows() {
    long rows = 0;
    for (StoredBatch batch : batches) {
      rows += batch.rows();
    }
    return rows;
  }

  public long bytes() {
    long bytes = 0;
    for (StoredBatch batch : batches) {
      bytes += batch.bytes();
    }
    return bytes;
  }

  /** The batches in runs, each cut where their summed weights reach {@code enough}. */
  public List<StoredRows> split(ToLongFunction<StoredBatch> weight, long enough) {
    List<StoredRows> runs = new ArrayList<>();
    int start = 0;
    long total = 0;
    for (int end = 1; end <= batches.size(); end++) {
      total += weight.applyAsLong(batches.get(end - 1));
      if (total >= enough || end == batches.size()) {
        runs.add(new StoredRows(types, batches.subList(start, end)));
        start = end;
        total = 0;
      }
    }
    return runs;
  }

  public Source source() {
    List<StoredRows> morsels = split(StoredBatch::rows, MORSEL_ROWS);
    return Source.of(morsels.size(), morsel -> morsels.get(morsel).stream());
  }

  public BatchStream stream() {
    Iterator<StoredBatch> remaining = batches.iterator();
    return () -> remaining.hasNext() ? remaining.next().load() : null;
  }

  /** All rows as one flat batch. */
  public Batch concat(OperatorContext context) {
    int rows = Math.toIntExact(rows());
    List<Batch> loaded = batches.stream().map(StoredBatch::load).toList();
    Vector[] columns = Batches.newVectors(types);
    IntConsumer copy = column -> concat(loaded, column, columns[column], rows);
    if (rows < PARALLEL_COPY_ROWS) {
      IntStream.range(0, columns.length).forEach(copy);
    } else {
      context.parallel(columns.length, copy);
    }
    return new Batch(columns, rows);
  }

  private static void concat(List<Batch> batches, int column, Vector all, int rows) {
    if (all.type().layout() == Layout.BYTES) {
      all.allocateBytes(batches.stream().mapToLong(b -> b.column(column).bytes().length).sum());
    }
    all.reset(rows);
    int offset = 0;
    for (Batch batch : batches) {
      Vectors.copy(batch.column(column), Vectors.allRows(batch.size()), batch.size(), all, offset);
      offset += batch.size();
    }
  }
}
