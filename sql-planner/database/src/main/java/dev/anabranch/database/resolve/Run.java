package dev.anabranch.database.resolve;

import dev.anabranch.compiler.optimize.Optimizer;
import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.compiler.parse.TableName;
import dev.anabranch.compiler.translate.Binder;
import dev.anabranch.compiler.translate.BoundQuery;
import dev.anabranch.compiler.validate.Relation;
import dev.anabranch.database.context.StatementContext;
import dev.anabranch.database.system.SystemTables;
import dev.anabranch.database.transaction.Position;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.database.transaction.SessionResources;
import dev.anabranch.database.transaction.Transaction;
import dev.anabranch.engine.explain.Explain;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.pipeline.ExecutionContext;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.scan.ScanCache;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.warehouse.Warehouse;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run of one statement, in its transaction and with its parameters. */
public final class Run implements StatementContext, AutoCloseable {
  private final SessionResources resources;
  private final FileFunctions fileFunctions;
  private final Position position;
  private final Transaction transaction;
  private final EvaluationContext evaluation;
  private final MemoryBudget memory;
  private final CopyOnWriteArrayList<String> warnings;
  private final Lookups lookups = new Lookups();
  private final NameResolver scope;
  private @Nullable Binder binder;
  private @Nullable Consumer<List<String>> analysis;
  private @Nullable Place losingRows;
  private @Nullable Revision supposed;

  /** With no {@code parameters} for its {@code ?}s, a statement can be described but not run. */
  public Run(
      SessionResources resources,
      FileFunctions fileFunctions,
      Position position,
      Transaction transaction,
      List<? extends @Nullable Object> parameters,
      Cancellation cancellation) {
    this(
        resources,
        fileFunctions,
        position,
        transaction,
        new EvaluationContext(
            resources.settings().timeZone(),
            Instant.now().truncatedTo(ChronoUnit.MICROS),
            resources.settings().text(Property.USER),
            position.catalogOf(position.ref()),
            position.schema(),
            position.ref(),
            parameters,
            cancellation),
        resources.memory().child(),
        new CopyOnWriteArrayList<>());
  }

  private Run(
      SessionResources resources,
      FileFunctions fileFunctions,
      Position position,
      Transaction transaction,
      EvaluationContext evaluation,
      MemoryBudget memory,
      CopyOnWriteArrayList<String> warnings) {
    this.resources = resources;
    this.fileFunctions = fileFunctions;
    this.position = position;
    this.transaction = transaction;
    this.evaluation = evaluation;
    this.memory = memory;
    this.warnings = warnings;
    this.scope = new NameResolver(this, this::current, position.schema());
  }

  public SessionResources resources() {
    return resources;
  }

  FileFunctions fileFunctions() {
    return fileFunctions;
  }

  public Position position() {
    return position;
  }

  public Transaction transaction() {
    return transaction;
  }

  public NameResolver scope() {
    return scope;
  }

  public Lookups lookups() {
    return lookups;
  }

  public Arguments arguments() {
    return new Arguments(evaluation, lookups::preventReuse);
  }

  /** The connection's ref. */
  public Revision current() {
    return transaction.revision(position.ref());
  }

  /** Where a name points, which must be somewhere that this statement may write. */
  public Place writable(TableName name) {
    Place place = scope.locate(name);
    requireWritable(place.revision());
    if (SystemTables.isSystemSchema(place.schema())) {
      throw SqlState.NOT_PERMITTED.error(
          "The schema '%s' is the system's, and can only be read.", place.schema());
    }
    return place;
  }

  /** The branch for a schema or a check, whose name is {@code [catalog.]name}. */
  public Revision writableCatalog(TableName name) {
    List<String> parts = name.parts();
    if (parts.size() > 2) {
      throw SqlState.INVALID_NAME.error("'%s' has too many parts: write [catalog.]name.", name);
    }
    Revision revision =
        scope.revision(
            parts.size() == 2 ? parts.get(0) : null, NameResolver.withoutSnapshot(name.at()));
    requireWritable(revision);
    return revision;
  }

  private void requireWritable(Revision revision) {
    position.requireWritable();
    transaction.requireWritable(revision);
  }

  /**
   * Before binding a statement that can remove rows from this table. A bare name may then not read
   * the table of that name on another ref.
   */
  public void removesRowsFrom(Place place) {
    losingRows = place;
  }

  @Nullable Place losingRows() {
    return losingRows;
  }

  /** Before a command that changes refs, outside any transaction. */
  public void beginRefCommand(String command) {
    position.requireWritable();
    transaction.leaveSnapshot(command);
  }

  public VersionedTable load(Place place) {
    return place.revision().catalog().load(place.requireTable());
  }

  public void save(Place place, VersionedTable table, String verb) {
    transaction.write(
        place.revision(), table.saveTo(place.state()), verb + " " + table.entry().displayName());
  }

  public SystemTables systemTables(Revision revision) {
    return systemTables(revision, position.catalogOf(revision));
  }

  public SystemTables systemTables(Revision revision, String catalog) {
    return new SystemTables(
        resources,
        revision,
        catalog,
        view -> bindStored(view.sql(), view.defaultSchema(), revision).columns());
  }

  @Override
  public Binder binder() {
    if (binder == null) {
      binder = new Binder(scope, evaluation.parameters());
    }
    return binder;
  }

  @Override
  public Binder newBinder() {
    return new Binder(scope, List.of());
  }

  @Override
  public BoundQuery bindStored(String sql, String defaultSchema, CatalogState state) {
    return bindStored(sql, defaultSchema, current().withState(state));
  }

  @Override
  public BoundQuery bindStored(
      String sql, String defaultSchema, String branch, CatalogState state) {
    return bindStored(sql, defaultSchema, transaction.revision(branch).withState(state));
  }

  public BoundQuery bindStored(String sql, String defaultSchema, Revision revision) {
    return new Binder(new NameResolver(this, () -> revision, defaultSchema), List.of())
        .bind(Parser.query(sql));
  }

  @Override
  public Run withParameters(List<? extends @Nullable Object> parameters) {
    Run other =
        new Run(
            resources,
            fileFunctions,
            position,
            transaction,
            evaluation.withParameters(parameters),
            memory,
            warnings);
    other.analysis = analysis;
    other.losingRows = losingRows;
    other.supposed = supposed;
    return other;
  }

  @Override
  public Run supposing(String branch, CatalogState state) {
    Run other = withParameters(evaluation.parameters());
    other.supposed = transaction.revision(branch).withState(state);
    return other;
  }

  /** What a ref's name means where a query gives it. */
  Revision revisionNamed(String name) {
    return supposed != null && supposed.name().equals(name) ? supposed : transaction.revision(name);
  }

  @Override
  public EvaluationContext evaluation() {
    return evaluation;
  }

  @Override
  public MemoryBudget memory() {
    return memory;
  }

  @Override
  public Settings settings() {
    return resources.settings();
  }

  @Override
  public Warehouse warehouse() {
    return resources.warehouse();
  }

  @Override
  public ScanCache scanCache() {
    return resources.scanCache();
  }

  public Plan optimize(Plan plan) {
    return settings().flag(Property.DEBUG_OPTIMIZER) ? Optimizer.optimize(plan, evaluation) : plan;
  }

  /** It draws on the connection's memory, since a query's rows outlast its run. */
  public ExecutionContext execution() {
    return ExecutionContext.of(evaluation, resources.memory(), settings());
  }

  @Override
  public BatchStream run(Plan plan) {
    return start(optimize(plan));
  }

  public BatchStream start(Plan optimized) {
    return analysis == null
        ? resources.engine().run(optimized, execution())
        : Explain.traced(resources.engine(), optimized, execution(), analysis);
  }

  /** From now on, each plan that has run is described to {@code analysis}. */
  public void analyzeTo(Consumer<List<String>> analysis) {
    this.analysis = analysis;
  }

  @Override
  public Relation.Table relation(VersionedTable table) {
    return TableRelations.of(
        evaluation.catalog(), table.entry(), table, table.currentSnapshot(), scanCache());
  }

  @Override
  public void warn(String warning) {
    warnings.addIfAbsent(warning);
  }

  /** A view, since a query may warn while its rows are read. */
  public List<String> warnings() {
    return Collections.unmodifiableList(warnings);
  }

  @Override
  public void close() {
    memory.close();
  }
}
