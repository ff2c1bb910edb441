package dev.anabranch.database.session;

import dev.anabranch.compiler.parse.Control;
import dev.anabranch.compiler.parse.Parsed;
import dev.anabranch.compiler.parse.StatementKind;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.monitor.TrackedStatement;
import dev.anabranch.database.result.BatchResult;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.database.statement.Batchable;
import dev.anabranch.database.statement.Report;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.transaction.Transaction;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A statement of one session. */
final class PreparedSql implements Prepared {
  private final LocalSession session;
  private final StatementCache.Script script;
  private final SharedStatement shared;
  private final Parsed parsed;
  private final Statement<? super StatementRun> statement;

  PreparedSql(
      LocalSession session,
      StatementCache.Script script,
      SharedStatement shared,
      Statements runners) {
    this.session = session;
    this.script = script;
    this.shared = shared;
    this.parsed = shared.parsed();
    this.statement = shared.runner(runners);
  }

  @Override
  public StatementKind kind() {
    return parsed.syntax().statementKind();
  }

  @Override
  public int parameterCount() {
    return parsed.parameterCount();
  }

  @Override
  public List<DataType> parameterTypes() {
    return describe(run -> shared.parameterTypes(statement, run));
  }

  @Override
  public List<ResultColumn> columns() {
    return describe(statement::describe);
  }

  private <T> T describe(Function<StatementRun, T> question) {
    return within(
        session.transactions().currentOrTemporary(), List.of(), new Cancellation(), question);
  }

  @Override
  public Result execute(List<@Nullable Object> parameters, Cancellation cancellation) {
    TrackedStatement tracked = session.track(text(), cancellation);
    Result result = tracked.run(() -> executeUntracked(parameters, cancellation));
    ResultStream rows = result.rows();
    // Any other statement has done all its work, whether or not its rows are read.
    if (rows != null && (kind() == StatementKind.QUERY || statement instanceof Report)) {
      return result.withRows(new ResultStream(rows.columns(), tracked.finishWith(rows.batches())));
    }
    tracked.finish(result.updateCount());
    return result;
  }

  String text() {
    return parsed.redactedText();
  }

  private Result executeUntracked(List<@Nullable Object> parameters, Cancellation cancellation) {
    if (parsed.syntax() instanceof Control) {
      return execute(session.transactions().currentOrTemporary(), parameters, cancellation);
    }
    return session
        .transactions()
        .run(cancellation, transaction -> execute(transaction, parameters, cancellation));
  }

  Result execute(
      Transaction transaction, List<@Nullable Object> parameters, Cancellation cancellation) {
    requireValues(parameters);
    return within(
        transaction,
        new ArrayList<>(parameters),
        cancellation,
        run -> keepingFiles(statement.run(run).withWarnings(run.warnings()), transaction));
  }

  /** A result set may outlive a rollback, and still read what the transaction wrote. */
  private static Result keepingFiles(Result result, Transaction transaction) {
    ResultStream rows = result.rows();
    return rows == null || !transaction.hasSeveralStatements()
        ? result
        : result.withRows(
            new ResultStream(rows.columns(), transaction.files().keptFor(rows.batches())));
  }

  @Override
  public BatchResult executeBatch(List<List<@Nullable Object>> rows, Cancellation cancellation) {
    rows.forEach(this::requireValues);
    requireNoRows();
    if (rows.isEmpty() || kind() == StatementKind.COMMAND) {
      return new BatchResult(
          rows.stream().mapToLong(row -> countOf(execute(row, cancellation))).toArray(), null);
    }
    return session.runBatch(
        text(),
        cancellation,
        transaction -> within(transaction, rows.get(0), cancellation, run -> runBatch(run, rows)));
  }

  private BatchResult runBatch(StatementRun run, List<List<@Nullable Object>> rows) {
    if (statement instanceof Batchable batchable) {
      return batchable.runBatch(run, rows);
    }
    long[] counts = new long[rows.size()];
    for (int i = 0; i < counts.length; i++) {
      run.evaluation().cancellation().check();
      counts[i] = statement.run(run.withParameters(rows.get(i))).updateCount();
    }
    return new BatchResult(counts, null);
  }

  void requireNoRows() {
    if (kind() == StatementKind.QUERY) {
      throw SqlState.UNEXPECTED_ROWS.error(
          "A batch cannot hold a query. Run it with executeQuery.");
    }
  }

  static long countOf(Result result) {
    if (result.rows() != null) {
      result.rows().batches().close();
    }
    return result.updateCount();
  }

  private void requireValues(List<@Nullable Object> parameters) {
    if (parameters.size() != parameterCount()) {
      throw SqlState.MISSING_PARAMETER.error(
          "The statement has %d parameters (?), and %d values were given. Use a PreparedStatement, and set each.",
          parameterCount(), parameters.size());
    }
  }

  private <T> T within(
      Transaction transaction,
      List<@Nullable Object> parameters,
      Cancellation cancellation,
      Function<StatementRun, T> work) {
    cancellation.check();
    if (parsed.catalog() != null) {
      session.requirePlainCatalog(parsed.catalog());
    }
    try (StatementRun run = session.newRun(transaction, parameters, cancellation)) {
      run.onKeptPlan(script::addPlan);
      return cancellation.during(() -> work.apply(run));
    } catch (StackOverflowError e) {
      throw SqlState.TOO_COMPLEX.error(
          "The statement is nested too deeply to plan. Split it into simpler ones.");
    }
  }
}
