package dev.anabranch.engine.window;

import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.Source;
import dev.anabranch.engine.plan.WindowCall;
import dev.anabranch.engine.sort.SortField;
import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects sorted rows until it has enough whole partitions, and returns them with the results. */
final class WindowReader implements Source.Reader {
  private static final int CHUNK_ROWS = 4096;

  /** For the bounds of partitions, peers and frames, and a call's state. */
  private static final int BYTES_PER_ROW = 64;

  private final WindowOperator window;
  private final OperatorContext context;
  private final Source.Reader sorted;
  private final List<SortField> partition;
  private final Reservation reservation;
  private final Vector[] rows;
  private int size;
  private BatchStream ready = () -> null;

  /** The batch being taken, null after the last, and its first row that is in no chunk yet. */
  private @Nullable Batch batch;

  private int position;

  WindowReader(WindowOperator window, Source.Reader sorted) {
    this.window = window;
    this.context = window.context();
    this.sorted = sorted;
    this.partition = window.partitionFields();
    this.reservation = context.memory().reservation("one partition of a window");
    this.rows = Batches.newVectors(Batches.types(window.columns()));
  }

  @Override
  public void open(int morsel) {
    sorted.open(morsel);
    batch = Batches.EMPTY;
    position = 0;
  }

  @Override
  public @Nullable Batch next() {
    Batch result = ready.next();
    if (result == null) {
      collect();
      if (size > 0) {
        ready = compute();
        result = ready.next();
      }
    }
    return result;
  }

  private void collect() {
    Batches.clear(rows);
    size = 0;
    for (Batch current = batch; current != null; current = batch) {
      context.check();
      int end = size < CHUNK_ROWS ? current.size() : partitionEnd(current);
      Batches.append(
          current.columns(), Batches.range(position, end - position), end - position, rows);
      size += end - position;
      reservation.resize(Batches.retainedBytes(rows) + (long) BYTES_PER_ROW * size);
      position = end;
      if (end < current.size()) {
        return;
      }
      batch = sorted.next();
      position = 0;
    }
  }

  private int partitionEnd(Batch current) {
    return SortField.firstWhere(
        position,
        current.size(),
        row -> SortField.compare(partition, current.columns(), row, rows, size - 1) != 0);
  }

  private BatchStream compute() {
    Chunk chunk = new Chunk(rows, size, window.columns(), partition, window.orderFields());
    Vector[] outputs = Arrays.copyOf(rows, rows.length + window.calls().size());
    int output = rows.length;
    for (WindowCall call : window.calls()) {
      context.check();
      Vector result = compute(call, chunk);
      reservation.resize(reservation.bytes() + result.retainedBytes());
      outputs[output++] = result;
    }
    return Batches.slices(outputs, Batches.range(0, size), 0, size, context.batchRows());
  }

  private Vector compute(WindowCall call, Chunk chunk) {
    return switch (call.call().function()) {
      case "row_number", "rank", "dense_rank", "percent_rank", "cume_dist", "ntile" ->
          Rankings.compute(call.call(), chunk);
      case "lag", "lead" -> new RowPicker(call, chunk).shifted();
      case "first_value", "last_value", "nth_value" -> new RowPicker(call, chunk).ofFrame();
      default -> new FrameAggregation(call, chunk, context).compute();
    };
  }

  @Override
  public void close() {
    reservation.close();
    sorted.close();
  }
}
