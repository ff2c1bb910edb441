package dev.anabranch.ingest.sync;

import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.cast.ValueCast;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.ingest.database.SourceTable;
import dev.anabranch.ingest.row.BadRow;
import dev.anabranch.ingest.row.BatchScan;
import dev.anabranch.ingest.row.LoadColumn;
import dev.anabranch.ingest.row.RowBatch;
import dev.anabranch.ingest.row.ScannedSource;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.spill.SpillFile;
import dev.anabranch.storage.spill.SpillSpace;
import dev.anabranch.storage.spill.StoredBatch;
import dev.anabranch.storage.vector.BatchStream;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Converts a source's rows to batches: either streamed as a plan reads them, or buffered in a spill
 * file first.
 */
final class SourceBatches implements AutoCloseable {
  private static final double UNKNOWN_ROWS = 1_000_000;

  /** Supplies rows: the source's values, then any extra columns. Returns null at the end. */
  interface Feed {
    @Nullable Object @Nullable [] next();
  }

  private final SourceTable source;
  private final List<LoadColumn> columns;
  private final StatementContext context;
  private final ValueCast cast;
  private final RowBatch batch;
  private final List<StoredBatch> buffered = new ArrayList<>();
  private @Nullable SpillFile file;
  private long bufferedRows;

  SourceBatches(SourceTable source, List<LoadColumn> columns, StatementContext context) {
    this.source = source;
    this.columns = columns;
    this.context = context;
    this.cast = new ValueCast(Expr.Cast.Mode.ASSIGNMENT, ZoneOffset.UTC);
    this.batch = new RowBatch(columns, context.settings().count(Property.DEBUG_BATCH_ROWS));
    batch.clear();
  }

  RowSource streaming(Feed rows) {
    BatchStream batches =
        () -> {
          batch.clear();
          while (!batch.isFull()) {
            @Nullable Object[] row = rows.next();
            if (row == null) {
              break;
            }
            add(row);
          }
          return batch.size() == 0 ? null : batch.finish();
        };
    return rowSource(UNKNOWN_ROWS, 1, morsel -> batches);
  }

  void buffer(@Nullable Object[] row) {
    if (batch.isFull()) {
      if (file == null) {
        Path folder = Path.of(context.settings().text(Property.TEMP_DIRECTORY));
        file =
            new SpillSpace(folder, false).newFile(columns.stream().map(LoadColumn::type).toList());
      }
      buffered.add(file.write(batch.finish()));
      batch.clear();
      context.evaluation().cancellation().check();
    }
    add(row);
    bufferedRows++;
  }

  long bufferedRows() {
    return bufferedRows;
  }

  /** The buffered rows. No more may be added after this call. */
  RowSource buffered() {
    buffered.add(StoredBatch.inMemory(batch.finish()));
    return rowSource(
        (double) bufferedRows,
        buffered.size(),
        morsel -> BatchStream.of(List.of(buffered.get(morsel).load())));
  }

  private RowSource rowSource(double rows, int morsels, IntFunction<BatchStream> batches) {
    return new ScannedSource(
        source.toString(),
        RowBatch.fieldsOf(columns),
        rows,
        request -> BatchScan.of(request, morsels, batches));
  }

  private void add(@Nullable Object[] row) {
    for (int i = 0; i < row.length; i++) {
      try {
        batch.set(i, i < source.columns().size() ? convert(row[i], i) : row[i]);
      } catch (BadRow bad) {
        throw bad.at(source + describeKey(row));
      }
    }
    batch.endRow();
  }

  private @Nullable Object convert(@Nullable Object value, int position) {
    LoadColumn column = columns.get(position);
    try {
      return source.columns().get(position).convert(value, column.type(), cast);
    } catch (AnabranchException e) {
      throw new BadRow(
          e.state(),
          column.name(),
          e.getMessage() + " To load it, first create the table with VARCHAR for this column.");
    }
  }

  private String describeKey(@Nullable Object[] row) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < source.columns().size(); i++) {
      String name = source.columns().get(i).name();
      if (source.key().contains(name)) {
        Object value = row[i] instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : row[i];
        text.append(", " + name + " = " + Failures.shorten(String.valueOf(value)));
      }
    }
    return text.toString();
  }

  @Override
  public void close() {
    if (file != null) {
      file.close();
    }
  }
}
