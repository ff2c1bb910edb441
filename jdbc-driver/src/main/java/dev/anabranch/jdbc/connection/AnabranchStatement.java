package dev.anabranch.jdbc.connection;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.syntax.StatementKind;
import dev.anabranch.database.result.BatchResult;
import dev.anabranch.database.result.KeyRequest;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.database.session.Prepared;
import dev.anabranch.jdbc.call.JdbcCalls;
import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.jdbc.connection.Execution.Step;
import dev.anabranch.jdbc.progress.QueryProgress;
import dev.anabranch.jdbc.result.ResultCursor;
import dev.anabranch.jdbc.result.StreamingResultSet;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Runs statements and hands out their results in order. */
public class AnabranchStatement extends StatementOptions {
  final AnabranchConnection connection;
  private final List<String> batch = new ArrayList<>();
  private volatile Cancellation cancellation = new Cancellation();
  private volatile boolean closed;
  private final Object closeLock = new Object();
  private boolean executing;
  private @Nullable Execution execution;
  private volatile @Nullable ResultSet resultSet;
  private long updateCount = Result.NO_COUNT;
  private GeneratedKeys generatedKeys = GeneratedKeys.NONE;
  private @Nullable SQLWarning warnings;
  private List<String> latestWarnings = List.of();
  private int chainedWarnings;

  AnabranchStatement(AnabranchConnection connection) {
    this.connection = connection;
  }

  /** Every execution starts here, so that its time-out and {@code cancel} cover the parsing. */
  final void begin() throws SQLException {
    checkOpen();
    release();
    cancellation = new Cancellation(Duration.ofSeconds(getQueryTimeout()));
  }

  List<Step> parse(String sql) throws SQLException {
    begin();
    return parseEntry(sql);
  }

  private List<Step> parseEntry(String sql) throws SQLException {
    List<Step> steps = new ArrayList<>();
    for (Prepared statement : connection.prepare(sql, cancellation)) {
      if (statement.parameterCount() > 0) {
        throw SqlErrors.of(
            SqlState.MISSING_PARAMETER,
            "A statement with '?' parameters needs a PreparedStatement.");
      }
      steps.add(new Step(statement, List.of()));
    }
    return steps;
  }

  @Override
  final boolean execute(String sql, KeyRequest keys) throws SQLException {
    return run(returning(parse(sql), keys));
  }

  @Override
  public ResultSet executeQuery(String sql) throws SQLException {
    return query(parse(sql));
  }

  @Override
  final long executeLargeUpdate(String sql, KeyRequest keys) throws SQLException {
    return update(returning(parse(sql), keys));
  }

  private static List<Step> returning(List<Step> steps, KeyRequest keys) {
    return keys.asked()
        ? steps.stream()
            .map(step -> new Step(step.statement().returning(keys), step.parameters()))
            .toList()
        : steps;
  }

  final boolean run(List<Step> steps) throws SQLException {
    return executing(
        () -> {
          start(steps).runAll();
          return nextResult();
        });
  }

  /**
   * A close from another thread cancels the body, and leaves the clean-up to it. So the call
   * reports what its statements did: one that has committed must not seem to fail, and one that
   * never ran must not seem to succeed.
   */
  private <T> T executing(JdbcCalls.Body<T> body) throws SQLException {
    synchronized (closeLock) {
      checkOpen();
      executing = true;
    }
    try {
      return body.get();
    } finally {
      boolean closedMeanwhile;
      synchronized (closeLock) {
        executing = false;
        closedMeanwhile = closed;
      }
      if (closedMeanwhile) {
        release();
      }
    }
  }

  /**
   * Runs the statements, and returns the last one's rows. If that one returns no rows, nothing
   * runs.
   */
  final ResultSet query(List<Step> steps) throws SQLException {
    if (steps.isEmpty() || steps.get(steps.size() - 1).statement().kind() == StatementKind.UPDATE) {
      throw SqlErrors.of(
          SqlState.NO_ROWS_RETURNED,
          "The statement returns no rows, and was not run. Use executeUpdate or execute.");
    }
    return executing(
        () -> {
          start(steps).runAll();
          for (int shown = 0; shown < steps.size(); shown++) {
            nextResult();
          }
          return requireNonNull(resultSet);
        });
  }

  /** The sum of the statements' counts. Nothing runs if one is a query. */
  final long update(List<Step> steps) throws SQLException {
    for (Step step : steps) {
      refuseQuery(step.statement());
    }
    return executing(() -> sumOfCounts(start(steps)));
  }

  private long sumOfCounts(Execution running) throws SQLException {
    long total = 0;
    try {
      for (Result result = running.next(); result != null; result = running.next()) {
        Execution.discard(result);
        total += result.updateCount();
      }
    } finally {
      release();
    }
    updateCount = total;
    return total;
  }

  static void refuseQueries(List<Prepared> statements) throws SQLException {
    for (Prepared statement : statements) {
      refuseQuery(statement);
    }
  }

  private static void refuseQuery(Prepared statement) throws SQLException {
    if (statement.kind() == StatementKind.QUERY) {
      throw SqlErrors.of(
          SqlState.UNEXPECTED_ROWS,
          "A query gives no update count, so nothing was run. Use executeQuery or execute.");
    }
  }

  private Execution start(List<Step> steps) {
    reset();
    execution = new Execution(connection, steps, cancellation, this::observe);
    return execution;
  }

  private void reset() {
    generatedKeys = GeneratedKeys.NONE;
    warnings = null;
    watchWarnings(List.of());
    connection.track(this);
  }

  private void observe(Result result) {
    chainWarnings();
    watchWarnings(result.warnings());
    keep(result.generatedKeys());
  }

  private void watchWarnings(List<String> growing) {
    latestWarnings = growing;
    chainedWarnings = 0;
  }

  private void chainWarnings() {
    if (latestWarnings.size() == chainedWarnings) {
      return;
    }
    List<String> all = List.copyOf(latestWarnings);
    warnings = SqlErrors.warn(warnings, all.subList(chainedWarnings, all.size()));
    chainedWarnings = all.size();
  }

  private void keep(@Nullable ResultStream keys) {
    if (keys != null) {
      generatedKeys = new GeneratedKeys(keys);
    }
  }

  @Override
  public final boolean getMoreResults(int current) throws SQLException {
    checkOpen();
    if (current == KEEP_CURRENT_RESULT) {
      throw SqlErrors.unsupported("Keeping several results of one statement open");
    }
    if (current != CLOSE_CURRENT_RESULT && current != CLOSE_ALL_RESULTS) {
      throw SqlErrors.of(SqlState.INVALID_ARGUMENT, "%d is no constant of Statement.", current);
    }
    return nextResult();
  }

  private boolean nextResult() throws SQLException {
    closeResult();
    Result result = execution == null ? null : execution.next();
    if (result == null) {
      release();
      return false;
    }
    ResultStream rows = result.rows();
    if (rows == null) {
      updateCount = result.updateCount();
      return false;
    }
    resultSet = newResultSet(connection, rows, cancellation, this::resultClosed);
    return true;
  }

  private void resultClosed() throws SQLException {
    // The field is null if the statement closed the result itself, which must not trigger
    // closeOnCompletion.
    if (resultSet != null && !isClosed() && isCloseOnCompletion()) {
      close();
    }
  }

  private void closeResult() throws SQLException {
    ResultSet open = resultSet;
    resultSet = null;
    updateCount = Result.NO_COUNT;
    if (open != null) {
      open.close();
    }
  }

  private void release() throws SQLException {
    connection.forget(this);
    closeResult();
    Execution running = execution;
    execution = null;
    if (running != null) {
      running.close();
    }
  }

  @Override
  public final @Nullable ResultSet getResultSet() throws SQLException {
    checkOpen();
    return resultSet;
  }

  @Override
  public final long getLargeUpdateCount() throws SQLException {
    checkOpen();
    return updateCount;
  }

  @Override
  public final ResultSet getGeneratedKeys() throws SQLException {
    checkOpen();
    ResultCursor keys =
        new ResultCursor(JdbcCalls.get(() -> generatedKeys.rows()), new Cancellation(), 0);
    return new StreamingResultSet(keys, connection.settings().timeZone(), this, () -> {});
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    checkOpen();
    batch.add(sql);
  }

  @Override
  public void clearBatch() throws SQLException {
    checkOpen();
    batch.clear();
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    List<String> entries = new ArrayList<>(batch);
    clearBatch();
    return runBatch(
        entries.size(),
        stopper -> {
          List<List<Step>> parsed = new ArrayList<>();
          for (String sql : entries) {
            parsed.add(parseEntry(sql));
          }
          return runTogether(parsed, stopper);
        });
  }

  /** The count of an entry with several statements is the sum of theirs. */
  private BatchResult runTogether(List<List<Step>> entries, Cancellation stopper)
      throws SQLException {
    List<Prepared> statements =
        entries.stream().flatMap(List::stream).map(Step::statement).toList();
    refuseQueries(statements);
    BatchResult result = connection.session().executeBatch(statements, stopper);
    long[] counts = new long[entries.size()];
    for (int entry = 0, from = 0; entry < counts.length; entry++) {
      int to = from + entries.get(entry).size();
      counts[entry] = Arrays.stream(result.updateCounts(), from, to).sum();
      from = to;
    }
    return new BatchResult(counts, result.generatedKeys());
  }

  /** The work of a batch, which runs under the connection's lock. */
  interface BatchBody {
    BatchResult run(Cancellation cancellation) throws SQLException;
  }

  /** A batch is all or nothing, so a failure marks each of its entries as failed. */
  final long[] runBatch(int size, BatchBody body) throws SQLException {
    begin();
    reset();
    try {
      if (size == 0) {
        return new long[0];
      }
      BatchResult result = connection.get(cancellation, () -> body.run(cancellation));
      keep(result.generatedKeys());
      return result.updateCounts();
    } catch (SQLException e) {
      long[] counts = new long[size];
      Arrays.fill(counts, EXECUTE_FAILED);
      BatchUpdateException failure =
          new BatchUpdateException(e.getMessage(), e.getSQLState(), 0, counts, e);
      failure.setNextException(e);
      throw failure;
    } finally {
      release();
    }
  }

  @Override
  public final void cancel() throws SQLException {
    checkOpen();
    stop();
  }

  @Override
  public final <T> T unwrap(Class<T> type) throws SQLException {
    return type == QueryProgress.class ? type.cast(new LatestProgress()) : super.unwrap(type);
  }

  @Override
  public final boolean isWrapperFor(Class<?> type) throws SQLException {
    return type == QueryProgress.class || super.isWrapperFor(type);
  }

  private final class LatestProgress implements QueryProgress {
    @Override
    public long rows() {
      return cancellation.progress().rows();
    }

    @Override
    public OptionalDouble fraction() {
      return cancellation.progress().fraction();
    }
  }

  final void stop() {
    cancellation.cancel();
  }

  @Override
  public final void close() throws SQLException {
    boolean idle;
    synchronized (closeLock) {
      closed = true;
      idle = !executing;
    }
    stop();
    if (idle) {
      release();
    }
  }

  @Override
  public final boolean isClosed() {
    return closed || connection.isClosed();
  }

  @Override
  final void checkOpen() throws SQLException {
    connection.checkOpen();
    if (closed) {
      throw SqlErrors.of(SqlState.OBJECT_CLOSED, "The statement is closed.");
    }
  }

  @Override
  public final Connection getConnection() throws SQLException {
    checkOpen();
    return connection;
  }

  @Override
  public final @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    chainWarnings();
    return warnings;
  }

  @Override
  public final void clearWarnings() throws SQLException {
    checkOpen();
    chainWarnings();
    warnings = null;
  }
}
