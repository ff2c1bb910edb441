package dev.anabranch.engine.window;

import dev.anabranch.engine.aggregate.CallState;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.Sink;
import dev.anabranch.engine.operator.Source;
import dev.anabranch.engine.operator.Spool;
import dev.anabranch.engine.plan.WindowCall;
import dev.anabranch.engine.sort.SortField;
import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects sorted rows until it has enough whole partitions, and returns them with the results. */
final class WindowReader implements Source.Reader {
  static final String PURPOSE = "one partition of a window";
  private static final int CHUNK_ROWS = 4096;

  /** For the bounds of partitions, peers and frames, and a call's state. */
  private static final int BYTES_PER_ROW = 64;

  private static final int BYTES_PER_RESULT = 9;

  private final WindowOperator window;
  private final OperatorContext context;
  private final Source.Reader sorted;
  private final List<DataType> types;
  private final List<SortField> partition;
  private final boolean canPage;
  private final Reservation reservation;
  private final Vector[] lastRow;
  private BatchStream ready = () -> null;

  /** The rows collected so far, or, once they spill to {@link #pages}, those not yet written. */
  private Vector[] rows;

  private int size;
  private @Nullable Pages pages;

  /** The batch being taken, null after the last, and its first row that is in no chunk yet. */
  private @Nullable Batch batch;

  private int position;

  private record Pages(Spool spool, Sink sink) {}

  WindowReader(WindowOperator window, Source.Reader sorted) {
    this.window = window;
    this.context = window.context();
    this.sorted = sorted;
    this.types = Batches.types(window.columns());
    this.partition = window.partitionFields();
    this.canPage = window.calls().stream().noneMatch(WindowReader::keepsRows);
    this.reservation = context.memory().reservation(PURPOSE);
    this.lastRow = Batches.newVectors(types);
    this.rows = Batches.newVectors(types);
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
      dropChunk();
      collect();
      if (pages != null) {
        writePages(pages.sink());
        ready = byPage(new PagedRows(window, pages.spool().rows()));
      } else if (size > 0) {
        ready =
            results(new WindowChunk(window, rows, 0, size, new InMemoryRows(window, rows, size)));
      }
      result = ready.next();
    }
    return result;
  }

  private void collect() {
    long taken = 0;
    for (Batch current = batch; current != null; current = batch) {
      context.check();
      int end = taken < CHUNK_ROWS ? current.size() : partitionEnd(current);
      if (end > position) {
        take(current, Batches.range(position, end - position));
        taken += end - position;
      }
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
        row -> SortField.compare(partition, current.columns(), row, lastRow, 0) != 0);
  }

  private void take(Batch source, int[] taken) {
    Batches.append(source.columns(), taken, taken.length, rows);
    size += taken.length;
    Batches.clear(lastRow);
    Batches.append(rows, new int[] {size - 1}, 1, lastRow);
    if (pages == null && !reserve()) {
      Spool spool = new Spool(context, types, PURPOSE, 0);
      pages = new Pages(spool, spool.newSink());
    }
    if (pages != null && size >= context.batchRows()) {
      writePages(pages.sink());
    }
  }

  /** Answers false if the rows should go to disk. */
  private boolean reserve() {
    long held = Batches.retainedBytes(rows);
    long bytes = held + (BYTES_PER_ROW + (long) BYTES_PER_RESULT * window.calls().size()) * size;
    if (canPage) {
      return !context.spill().forced() && context.tryReserveWorking(reservation, bytes + held);
    }
    reservation.resize(bytes);
    return true;
  }

  private void writePages(Sink sink) {
    int count = size / (context.batchRows() + 1) + 1;
    int pageRows = Math.min(context.batchRows(), (size + count - 1) / count);
    BatchStream slices = Batches.slices(rows, Batches.range(0, size), 0, size, pageRows);
    for (Batch page = slices.next(); page != null; page = slices.next()) {
      sink.accept(page, 0);
    }
    dropRows();
  }

  private BatchStream byPage(PagedRows paged) {
    return new BatchStream() {
      private int page;

      @Override
      public @Nullable Batch next() {
        return page == paged.pageCount() ? null : results(paged.chunk(page++)).next();
      }

      @Override
      public void close() {
        paged.close();
      }
    };
  }

  private BatchStream results(WindowChunk chunk) {
    Vector[] outputs = Arrays.copyOf(chunk.vectors(), types.size() + window.calls().size());
    int output = types.size();
    long bytes = Batches.retainedBytes(chunk.vectors()) + (long) BYTES_PER_ROW * chunk.size();
    for (WindowCall call : window.calls()) {
      context.check();
      Vector result = compute(call, chunk);
      bytes += result.retainedBytes();
      reservation.resize(bytes);
      outputs[output++] = result;
    }
    return Batches.slices(
        outputs, Batches.range(0, chunk.size()), 0, chunk.size(), context.batchRows());
  }

  private static Vector compute(WindowCall call, WindowChunk chunk) {
    return switch (Method.of(call)) {
      case RANKING -> Rankings.compute(call.call(), chunk);
      case SHIFT -> new RowPicker(call, chunk).shifted();
      case FRAME_ROW -> new RowPicker(call, chunk).ofFrame();
      case AGGREGATE -> new FrameAggregation(call, chunk).compute();
    };
  }

  private static boolean keepsRows(WindowCall call) {
    return Method.of(call) == Method.AGGREGATE && CallState.keepsRows(call.call());
  }

  private enum Method {
    RANKING,
    SHIFT,
    FRAME_ROW,
    AGGREGATE;

    static Method of(WindowCall call) {
      return switch (call.call().function()) {
        case "row_number", "rank", "dense_rank", "percent_rank", "cume_dist", "ntile" -> RANKING;
        case "lag", "lead" -> SHIFT;
        case "first_value", "last_value", "nth_value" -> FRAME_ROW;
        default -> AGGREGATE;
      };
    }
  }

  private void dropRows() {
    if (size > 2 * CHUNK_ROWS) {
      rows = Batches.newVectors(types);
    } else {
      Batches.clear(rows);
    }
    size = 0;
    reservation.close();
  }

  private void dropChunk() {
    ready.close();
    ready = () -> null;
    if (pages != null) {
      pages.spool().close();
      pages = null;
    }
    dropRows();
  }

  @Override
  public void close() {
    try (sorted;
        reservation) {

      dropChunk();
    }
  }
}
