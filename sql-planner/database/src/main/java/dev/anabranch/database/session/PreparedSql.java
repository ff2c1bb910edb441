package dev.anabranch.database.session;

import dev.anabranch.compiler.parse.Parsed;
import dev.anabranch.compiler.syntax.Configuration;
import dev.anabranch.compiler.syntax.Control;
import dev.anabranch.compiler.syntax.StatementKind;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.modify.direct.BatchOutcome;
import dev.anabranch.database.monitor.TrackedStatement;
import dev.anabranch.database.result.BatchResult;
import dev.anabranch.database.result.KeyRequest;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.database.statement.Batchable;
import dev.anabranch.database.statement.Report;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.temporary.TemporaryCatalog;
import dev.anabranch.database.transaction.Transaction;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.BatchStream;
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
  private final KeyRequest keys;

  PreparedSql(
      LocalSession session,
      StatementCache.Script script,
      SharedStatement shared,
      Statements runners) {
    this(session, script, shared, shared.runner(runners), KeyRequest.UNASKED);
  }

  private PreparedSql(
      LocalSession session,
      StatementCache.Script script,
      SharedStatement shared,
      Statement<? super StatementRun> statement,
      KeyRequest keys) {
    this.keys = keys;
    this.session = session;
    this.script = script;
    this.shared = shared;
    this.parsed = shared.parsed();
    this.statement = statement;
  }

  @Override
  public Prepared returning(KeyRequest wanted) {
    return wanted.equals(keys) ? this : new PreparedSql(session, script, shared, statement, wanted);
  }

  /** Whether no batch can hold it back, or undo it. */
  boolean takesEffectAtOnce() {
    return kind() == StatementKind.COMMAND || parsed.syntax() instanceof Configuration;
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
      return result.withRows(rows.through(tracked.finishWith(rows.batches())));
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
    Function<Transaction, Result> work =
        transaction -> execute(transaction, parameters, cancellation);
    // SET CONSTRAINTS reads the catalog, and may check rows.
    return parsed.syntax() instanceof Configuration syntax
            && !(syntax instanceof Configuration.SetConstraints)
        ? session.transactions().configure(work)
        : session.transactions().run(cancellation, work, Result::discard);
  }

  Result execute(
      Transaction transaction, List<@Nullable Object> parameters, Cancellation cancellation) {
    requireValues(parameters);
    return within(
        transaction,
        new ArrayList<>(parameters),
        cancellation,
        run ->
            parsed.syntax() instanceof Control
                ? statement.run(run).withWarnings(run.warnings())
                : keepingFiles(
                    run.asStatement(() -> statement.run(run), Result::discard)
                        .withWarnings(run.warnings()),
                    transaction));
  }

  /** A result set may outlive a rollback, and still read what the transaction wrote. */
  private Result keepingFiles(Result result, Transaction transaction) {
    ResultStream rows = result.rows();
    TemporaryCatalog temporary = session.scope().resources().temporary();
    if (rows == null || (temporary == null && !transaction.hasSeveralStatements())) {
      return result;
    }
    BatchStream batches = temporary == null ? rows.batches() : temporary.keptFor(rows.batches());
    return result.withRows(
        rows.through(
            transaction.hasSeveralStatements() ? transaction.files().keptFor(batches) : batches));
  }

  @Override
  public BatchResult executeBatch(List<List<@Nullable Object>> rows, Cancellation cancellation) {
    rows.forEach(this::requireValues);
    requireNoRows();
    if (rows.isEmpty() || takesEffectAtOnce()) {
      return new BatchResult(
          rows.stream().mapToLong(row -> countOf(execute(row, cancellation))).toArray(), null);
    }
    return session.runBatch(
        text(),
        cancellation,
        transaction -> within(transaction, rows.get(0), cancellation, run -> runBatch(run, rows)));
  }

  private BatchResult runBatch(StatementRun run, List<List<@Nullable Object>> rows) {
    if (statement instanceof Batchable batchable && batchable.canBatch(run)) {
      return run.asStatement(() -> batchable.runBatch(run, rows), undone -> {});
    }
    BatchOutcome outcome = new BatchOutcome(rows.size());
    for (List<@Nullable Object> row : rows) {
      run.evaluation().cancellation().check();
      Result result = execute(run.transaction(), row, run.evaluation().cancellation());
      outcome.add(countOf(result));
      outcome.addKeys(result);
    }
    return outcome.result();
  }

  void requireNoRows() {
    if (kind() == StatementKind.QUERY) {
      throw SqlState.UNEXPECTED_ROWS.error(
          "A batch cannot hold a query. Run it with executeQuery.");
    }
  }

  static long countOf(Result result) {
    result.discard();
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
    try (StatementRun run =
        new StatementRun(session.scope(), transaction, parameters, keys, cancellation)) {
      run.onKeptPlan(script::addPlan);
      return cancellation.during(() -> work.apply(run));
    } catch (StackOverflowError e) {
      throw SqlState.TOO_COMPLEX.error(
          "The statement is nested too deeply to plan. Split it into simpler ones.");
    }
  }
}
