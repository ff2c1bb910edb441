package dev.anabranch.database.session;

import static java.util.stream.Collectors.joining;

import dev.anabranch.compiler.parse.Parsed;
import dev.anabranch.compiler.syntax.Preparation;
import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.monitor.TrackedStatement;
import dev.anabranch.database.result.BatchResult;
import dev.anabranch.database.result.KeptRows;
import dev.anabranch.database.result.KeyRequest;
import dev.anabranch.database.sequence.DrawnValues;
import dev.anabranch.database.system.SystemTables;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.database.transaction.SessionDefaults;
import dev.anabranch.database.transaction.SessionResources;
import dev.anabranch.database.transaction.Transaction;
import dev.anabranch.database.transaction.Transactions;
import dev.anabranch.storage.config.Isolation;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.resource.LeakCleaner;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** A session whose statements run in this JVM. */
final class LocalSession implements Session {
  /** More than enough to fill the text that {@code sys.statements} keeps. */
  private static final int TEXTS_OF_BATCH = 100;

  private final SessionResources resources;
  private final NamedStatements named = new NamedStatements(this);
  private final Transactions transactions;

  private final SessionDefaults defaults;
  private final StatementCache statements;
  private final SessionScope scope;
  private Settings planned;
  private String planSettings;

  LocalSession(Settings settings, Ingest ingest) {
    this.resources = new SessionResources(settings);
    this.statements = resources.database().shared(StatementCache.class, StatementCache::new);
    this.planned = settings;
    this.planSettings = StatementCache.settingsOf(settings);
    this.transactions = new Transactions(resources, new SessionSteps(resources, this::newRun));
    try {
      String branch = settings.text(Property.BRANCH);
      // Each statement resolves the ref again, so connecting can skip the request for a ref that is
      // already known.
      String ref =
          resources.versions().hasSeenRef(branch)
              ? branch
              : transactions.currentOrTemporary().revision(branch).name();
      this.defaults =
          new SessionDefaults(resources.sessionSettings(), ref, resources.attached().names());
      this.scope =
          new SessionScope(
              resources,
              ingest,
              defaults,
              new SettingChanges(resources.sessionSettings(), transactions, defaults),
              new DrawnValues(),
              new Statements(transactions, ingest));
    } catch (RuntimeException e) {
      resources.close();
      throw e;
    }
  }

  Transactions transactions() {
    return transactions;
  }

  SessionScope scope() {
    return scope;
  }

  /** For work that is no statement of the user's. */
  private StatementRun newRun(Transaction transaction, Cancellation cancellation) {
    return new StatementRun(scope, transaction, List.of(), KeyRequest.UNASKED, cancellation);
  }

  /**
   * The {@code IN} clause of a ref command names the catalog that holds all refs, so {@code
   * lake@ref} is an error there.
   */
  void requirePlainCatalog(String name) {
    defaults.requireCatalog(name);
    if (defaults.refIn(name).isPresent()) {
      throw SqlState.INVALID_NAME.error(
          "IN takes the catalog's own name, '%s', with no ref.", defaults.catalogName());
    }
  }

  @Override
  public Settings settings() {
    return resources.settings();
  }

  @Override
  public List<Prepared> prepare(String sql) {
    if (planned != settings()) {
      planned = settings();
      planSettings = StatementCache.settingsOf(planned);
    }
    StatementCache.Script script =
        statements.get(new StatementCache.Key(planSettings, defaults.schema(), sql));
    List<Prepared> prepared = new ArrayList<>(script.statements().size());
    for (SharedStatement statement : script.statements()) {
      prepared.add(
          statement.parsed().syntax() instanceof Preparation syntax
              ? named.runner(syntax)
              : new PreparedSql(this, script, statement, scope.runners()));
    }
    return prepared;
  }

  /**
   * Commands take effect at once, so a batch that contains one is not atomic: it runs statement by
   * statement.
   */
  @Override
  public BatchResult executeBatch(List<Prepared> statements, Cancellation cancellation) {
    if (!statements.stream().allMatch(PreparedSql.class::isInstance)) {
      throw NamedStatements.notInBatch();
    }
    List<PreparedSql> batch = statements.stream().map(PreparedSql.class::cast).toList();
    batch.forEach(PreparedSql::requireNoRows);
    long commands = batch.stream().filter(statement -> statement.takesEffectAtOnce()).count();
    if (commands > 0) {
      return new BatchResult(
          batch.stream()
              .mapToLong(
                  statement -> PreparedSql.countOf(statement.execute(List.of(), cancellation)))
              .toArray(),
          null);
    }
    return runBatch(
        Parsed.abbreviate(
            batch.stream().limit(TEXTS_OF_BATCH).map(PreparedSql::text).collect(joining("; "))),
        cancellation,
        transaction -> {
          transaction.expectSeveralStatements();
          return new BatchResult(
              batch.stream()
                  .mapToLong(
                      statement ->
                          statement.execute(transaction, List.of(), cancellation).updateCount())
                  .toArray(),
              null);
        });
  }

  BatchResult runBatch(
      String text, Cancellation cancellation, Function<Transaction, BatchResult> batch) {
    TrackedStatement tracked = track(text, cancellation);
    BatchResult result = tracked.run(() -> transactions.run(cancellation, batch, undone -> {}));
    tracked.finish(Arrays.stream(result.updateCounts()).sum());
    return result;
  }

  /** Lists a statement in {@code sys.statements}, and starts its {@code statement_timeout}. */
  TrackedStatement track(String text, Cancellation cancellation) {
    cancellation.limitTo(settings().duration(Property.STATEMENT_TIMEOUT));
    return resources
        .database()
        .statements()
        .begin(
            resources.connectionId(),
            resources.settings().text(Property.USER),
            defaults.ref(),
            text,
            cancellation.progress());
  }

  @Override
  public boolean autoCommit() {
    return transactions.autoCommit();
  }

  @Override
  public void setAutoCommit(boolean autoCommit, Cancellation cancellation) {
    if (autoCommit && transactions.isOpen()) {
      commit(cancellation);
    }
    transactions.setAutoCommit(autoCommit);
  }

  @Override
  public void commit(Cancellation cancellation) {
    requireTransaction("commit");
    TrackedStatement tracked = track("COMMIT", cancellation);
    tracked.run(() -> transactions.commit(null, cancellation));
    tracked.finish(0);
  }

  @Override
  public void rollback() {
    requireTransaction("roll back");
    transactions.rollback();
  }

  private void requireTransaction(String verb) {
    if (autoCommit()) {
      throw SqlState.INVALID_TRANSACTION_STATE.error(
          "There is no transaction to %s: the connection is in auto-commit.", verb);
    }
  }

  @Override
  public int setSavepoint() {
    return transactions.setSavepoint("");
  }

  @Override
  public void rollbackTo(int savepoint) {
    transactions.rollbackTo(savepoint);
  }

  @Override
  public void releaseSavepoint(int savepoint) {
    transactions.release(savepoint);
  }

  @Override
  public Isolation isolation() {
    return transactions.isolation();
  }

  @Override
  public void setIsolation(Isolation isolation) {
    transactions.setIsolation(isolation);
  }

  @Override
  public boolean readOnly() {
    return defaults.readOnly();
  }

  @Override
  public void setReadOnly(boolean readOnly) {
    defaults.setReadOnly(readOnly);
  }

  @Override
  public String catalog() {
    return defaults.catalogOf(defaults.ref());
  }

  @Override
  public void setCatalog(String catalog) {
    defaults.requireCatalog(catalog);
    String ref = defaults.refIn(catalog).orElse(defaults.home());
    if (!ref.equals(defaults.ref())) {
      Transaction transaction = transactions.currentOrTemporary();
      transaction.leaveSnapshot("setCatalog");
      defaults.moveTo(transaction.revision(ref).name());
    }
  }

  @Override
  public List<String> catalogs() {
    String plain = defaults.catalogName();
    return Stream.of(
            Stream.of(plain),
            resources.versions().refs().stream().map(ref -> plain + "@" + ref.name()),
            resources.attached().names().stream())
        .flatMap(names -> names)
        .toList();
  }

  @Override
  public void inspect(String catalog, Consumer<SystemTables> reader) {
    String name =
        resources.attached().names().contains(Names.fold(catalog))
            ? Names.fold(catalog)
            : defaults.catalogName() + defaults.refIn(catalog).map(ref -> "@" + ref).orElse("");
    try (StatementRun run = newRun(transactions.currentOrTemporary(), new Cancellation())) {
      Revision revision;
      try {
        revision = run.names().revision(catalog, null);
      } catch (AnabranchException e) {
        if (e.state() == SqlState.UNKNOWN_OBJECT) {
          return;
        }
        throw e;
      }
      reader.accept(run.naming().systemTables(revision, name));
    }
  }

  @Override
  public <T> T readVersions(Function<MergeContext, T> reader, Cancellation cancellation) {
    try (StatementRun run = newRun(transactions.currentOrTemporary(), cancellation)) {
      return cancellation.during(() -> reader.apply(run));
    }
  }

  @Override
  public String schema() {
    return defaults.schema();
  }

  @Override
  public void setSchema(String schema) {
    defaults.setSchema(schema);
  }

  @Override
  public KeptRows keepRows(List<DataType> types) {
    return resources.keepRows(types);
  }

  @Override
  public LeakCleaner cleaner() {
    return resources.database().runtime().cleaner();
  }

  @Override
  public void close() {
    try (resources) {
      transactions.rollback();
    }
  }
}
