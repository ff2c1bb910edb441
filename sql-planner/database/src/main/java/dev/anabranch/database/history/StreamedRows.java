package dev.anabranch.database.history;

import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows that one thread reads from a stream of batches, which each scan starts anew. */
record StreamedRows(
    String name, List<Field> fields, int hiddenFields, Function<ScanRequest, BatchStream> start)
    implements RowSource {

  /** Reads a stream whose batches have these columns. */
  static Plan plan(String name, List<Field> fields, Supplier<BatchStream> start) {
    return scanOf(new StreamedRows(name, fields, 0, request -> start.get()));
  }

  static Plan scanOf(RowSource source) {
    return scanOf(source, source.fields().size());
  }

  /** Reads the first {@code width} fields. */
  static Plan scanOf(RowSource source, int width) {
    return new Plan.Scan(
        source,
        IntStream.range(0, width).boxed().toList(),
        source.fields().stream()
            .limit(width)
            .map(field -> new Column(field.name(), field.type()))
            .toList());
  }

  static List<Field> fieldsOf(List<? extends Expr> values) {
    return values.stream()
        .map(
            value ->
                new Field(value instanceof Column column ? column.name() : "value", value.type()))
        .toList();
  }

  /** The streams one after another. Each is started when the one before it has ended. */
  static BatchStream concat(Supplier<@Nullable BatchStream> streams) {
    return new BatchStream() {
      private @Nullable BatchStream current = () -> null;

      @Override
      public @Nullable Batch next() {
        while (current != null) {
          Batch batch = current.next();
          if (batch != null) {
            return batch;
          }
          close();
          current = streams.get();
        }
        return null;
      }

      @Override
      public void close() {
        BatchStream open = current;
        current = null;
        if (open != null) {
          open.close();
        }
      }
    };
  }

  /** The stream with each batch replaced. Empty results are left out. */
  static BatchStream map(BatchStream rows, UnaryOperator<Batch> change, Runnable afterClose) {
    return new BatchStream() {
      @Override
      public @Nullable Batch next() {
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
          Batch changed = change.apply(batch);
          if (changed.size() > 0) {
            return changed;
          }
        }
        return null;
      }

      @Override
      public void close() {
        try {
          rows.close();
        } finally {
          afterClose.run();
        }
      }
    };
  }

  @Override
  public Scan scan(ScanRequest request) {
    Queue<BatchStream> started = new ConcurrentLinkedQueue<>();
    return new Scan() {
      @Override
      public int morselCount() {
        return 1;
      }

      @Override
      public Scan.Reader newReader() {
        return new BatchReader(StreamedRows.this, request, started);
      }

      @Override
      public void close() {
        for (BatchStream rows = started.poll(); rows != null; rows = started.poll()) {
          rows.close();
        }
      }
    };
  }

  private static final class BatchReader implements Scan.Reader {
    private final StreamedRows source;
    private final ScanRequest request;
    private final Queue<BatchStream> started;
    private final Vector[] outputs;
    private BatchStream rows = () -> null;
    private @Nullable Batch batch;
    private int start;
    private int end;

    BatchReader(StreamedRows source, ScanRequest request, Queue<BatchStream> started) {
      this.source = source;
      this.request = request;
      this.started = started;
      this.outputs =
          request.fields().stream()
              .map(field -> new Vector(source.fields().get(field).type()))
              .toArray(Vector[]::new);
    }

    @Override
    public void open(int morsel) {
      rows = source.start().apply(request);
      started.add(rows);
    }

    @Override
    public int advance() {
      if (batch == null || end == batch.size()) {
        batch = rows.next();
        end = 0;
      }
      start = end;
      end = batch == null ? 0 : Math.min(batch.size(), start + request.batchRows());
      return end - start;
    }

    @Override
    public Vector read(int column, int[] wanted, int count) {
      int[] positions = wanted;
      if (start > 0) {
        positions = new int[count];
        for (int i = 0; i < count; i++) {
          positions[i] = start + wanted[i];
        }
      }
      Vector whole = requireNonNull(batch).column(request.fields().get(column));
      Vectors.gather(whole, positions, count, outputs[column]);
      return outputs[column];
    }
  }
}
