package dev.anabranch.jdbc.connection;

import dev.anabranch.database.result.Result;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.database.session.Prepared;
import dev.anabranch.jdbc.call.JdbcCalls;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a SQL string: its statements that have yet to run, and the results not yet
 * returned.
 */
final class Execution {
  /** A statement with its parameters. */
  record Step(Prepared statement, List<@Nullable Object> parameters) {}

  private final AnabranchConnection connection;
  private final Cancellation cancellation;
  private final Consumer<Result> observer;
  private final Deque<Step> waiting;
  private final Deque<Result> finished = new ArrayDeque<>(1);
  private long heldBytes;

  Execution(
      AnabranchConnection connection,
      List<Step> steps,
      Cancellation cancellation,
      Consumer<Result> observer) {
    this.connection = connection;
    this.waiting = new ArrayDeque<>(steps);
    this.cancellation = cancellation;
    this.observer = observer;
  }

  /**
   * Runs every statement, since the caller may never ask for more results. The last one's rows
   * stream, and the others' are buffered.
   */
  void runAll() throws SQLException {
    while (!waiting.isEmpty()) {
      Result result = runNext();
      finished.add(
          waiting.isEmpty()
              ? result
              : JdbcCalls.get(
                  cancellation, () -> connection.networkTimeout().get(() -> held(result))));
    }
  }

  /** The next result, running its statement if that has not happened; null after the last. */
  @Nullable Result next() throws SQLException {
    return finished.isEmpty() && !waiting.isEmpty() ? runNext() : finished.poll();
  }

  private Result runNext() throws SQLException {
    Step step = waiting.remove();
    Result result =
        connection.get(
            cancellation, () -> watched(step.statement().execute(step.parameters(), cancellation)));
    observer.accept(result);
    return result;
  }

  private Result watched(Result result) {
    ResultStream rows = result.rows();
    return rows == null
        ? result
        : result.withRows(rows.through(new WatchedRows(rows.batches(), connection)));
  }

  private Result held(Result result) {
    ResultStream rows = result.rows();
    if (rows == null) {
      return result;
    }
    List<Batch> batches = new ArrayList<>();
    try (BatchStream stream = rows.batches()) {
      for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
        Batch copy = batch.copy();
        batches.add(copy);
        heldBytes += copy.retainedBytes();
        if (heldBytes > connection.settings().bytes(Property.MEMORY_LIMIT)) {
          throw SqlState.OUT_OF_MEMORY.error(
              "The rows of a query that other statements follow exceed memory_limit. Run it by itself, so that they stream.");
        }
      }
    }
    return Result.command(
        new ResultStream(rows.columns(), BatchStream.of(batches)), result.updateCount());
  }

  void close() throws SQLException {
    waiting.clear();
    while (!finished.isEmpty()) {
      discard(finished.remove());
    }
  }

  static void discard(Result result) throws SQLException {
    ResultStream rows = result.rows();
    if (rows != null) {
      JdbcCalls.run(rows.batches()::close);
    }
  }
}
