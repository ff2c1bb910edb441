package dev.anabranch.database.result;

import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.pipeline.ExecutionContext;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.SourceSlot;
import dev.anabranch.storage.arrow.ArrowScan;
import dev.anabranch.storage.arrow.array.ArrowRecord;
import dev.anabranch.storage.arrow.array.RecordStream;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a query that only selects columns of a table. They come from the engine, unless the
 * application asks for Arrow. Then the scan begins again without operators, and each batch only
 * counts the rows of a record batch that waits here. So the streams that wrap this one still watch
 * the statement, and keep its files.
 */
public final class PlainScan implements BatchStream {
  private final BatchStream fromEngine;
  private final ExecutionContext context;
  private final Executor helpers;
  private final RowSource table;
  private final List<Integer> fields;
  private @Nullable MemoryBudget memory;
  private @Nullable RecordStream records;
  private @Nullable ArrowRecord waiting;

  /** The rows that were counted and will come again. */
  private long counted;

  private boolean closed;

  private PlainScan(
      BatchStream fromEngine,
      ExecutionContext context,
      Executor helpers,
      RowSource table,
      List<Integer> fields) {
    this.fromEngine = fromEngine;
    this.context = context;
    this.helpers = helpers;
    this.table = table;
    this.fields = fields;
  }

  /** The scan that a plan is, alone or below a projection; null for any other plan. */
  public static Plan.@Nullable Scan scanOf(Plan plan) {
    Plan input = plan instanceof Plan.Project project ? project.input() : plan;
    return input instanceof Plan.Scan scan ? scan : null;
  }

  /** Wraps the engine's rows of a plan that has such a scan, if it computes nothing. */
  public static BatchStream wrap(
      BatchStream rows, Plan plan, ExecutionContext context, Executor helpers) {
    Plan.Scan scan = requireNonNull(scanOf(plan));
    RowSource source =
        scan.source() instanceof SourceSlot slot ? slot.in(context.sources()) : scan.source();
    List<Integer> fields = new ArrayList<>();
    for (int i = 0, width = plan.columns().size(); i < width; i++) {
      int at =
          plan instanceof Plan.Project project
              ? scan.columns().indexOf(project.assignments().get(i).value())
              : i;
      if (at < 0 || fields.contains(scan.fields().get(at))) {
        return rows;
      }
      fields.add(scan.fields().get(at));
    }
    return source instanceof TableSource && !fields.isEmpty()
        ? new PlainScan(rows, context, helpers, source, fields)
        : rows;
  }

  /** Starts again from the first row, unless the table is too small for that to pay. */
  public synchronized boolean restartAsArrow() {
    if (closed || table.estimatedRows() <= context.batchRows()) {
      return false;
    }
    fromEngine.close();
    memory = context.memory().child();
    return true;
  }

  @Override
  public synchronized @Nullable Batch next() {
    if (memory == null) {
      Batch batch = fromEngine.next();
      counted += batch == null ? 0 : batch.size();
      return batch;
    }
    if (records == null) {
      Cancellation cancellation = context.evaluation().cancellation();
      ScanRequest request =
          new ScanRequest(
              fields,
              Pruning.KEEP_ALL,
              context.batchRows(),
              memory,
              cancellation,
              new ScanCounters());
      records =
          cancellation.during(() -> new ArrowScan(table, request, helpers, context.threads()));
    }
    waiting = records.next();
    if (waiting == null) {
      return null;
    }
    int again = (int) Math.min(counted, waiting.rows());
    counted -= again;
    return new Batch(new Vector[0], waiting.rows() - again);
  }

  /** The record batch that the last batch stood for. The caller closes it. */
  public synchronized ArrowRecord take() {
    ArrowRecord record = waiting;
    if (record == null) {
      throw SqlState.OBJECT_CLOSED.error("The result set is closed.");
    }
    waiting = null;
    return record;
  }

  @Override
  public void close() {
    // Outside the lock, since this stops a reader that is waiting for the engine.
    fromEngine.close();
    synchronized (this) {
      MemoryBudget budget = memory;
      RecordStream stream = records;
      ArrowRecord record = waiting;
      waiting = null;
      try (budget;
          stream;
          record) {
        closed = true;
      }
    }
  }
}
