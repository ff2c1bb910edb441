package dev.anabranch.database.session;

import static java.util.Objects.requireNonNullElse;

import dev.anabranch.compiler.optimize.Optimizer;
import dev.anabranch.compiler.parse.Parsed;
import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.compiler.syntax.TableName;
import dev.anabranch.compiler.translate.Binder;
import dev.anabranch.compiler.translate.BoundQuery;
import dev.anabranch.compiler.validate.ParameterSignature;
import dev.anabranch.compiler.validate.Relation;
import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.context.RowWatch;
import dev.anabranch.database.modify.WritePlans;
import dev.anabranch.database.reference.StateChange;
import dev.anabranch.database.resolve.Arguments;
import dev.anabranch.database.resolve.Lookups;
import dev.anabranch.database.resolve.NameContext;
import dev.anabranch.database.resolve.NameResolver;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.resolve.TableRelations;
import dev.anabranch.database.result.KeptRows;
import dev.anabranch.database.result.KeyRequest;
import dev.anabranch.database.result.PlainScan;
import dev.anabranch.database.statement.MaintenanceContext;
import dev.anabranch.database.statement.PlanContext;
import dev.anabranch.database.system.SystemTables;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.database.transaction.SessionDefaults;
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
import dev.anabranch.storage.flush.Flusher;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.type.ColumnSpec;
import dev.anabranch.storage.ids.Counters;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.resource.Parallelism;
import dev.anabranch.storage.scan.ScanCache;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.Ref;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.Warehouse;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One execution of one statement, with its transaction and its parameters. It implements every
 * context interface, and each statement sees only the one that it declares.
 */
final class StatementRun implements PlanContext, MaintenanceContext, AutoCloseable {
  private final SessionScope scope;
  private final SessionResources resources;
  private final SessionDefaults defaults;
  private final Transaction transaction;
  private final EvaluationContext evaluation;
  private final MemoryBudget memory;
  private final CopyOnWriteArrayList<String> warnings;
  private final StatementCalls calls;
  private final IdentityHashMap<VersionedTable, RowWatch> watches;
  private final KeyRequest keyRequest;

  /** The results of the items of a {@code WITH} that has changes, by their folded names. */
  private Map<String, RowSource> held = Map.of();

  /** Running a plan that was kept needs none. */
  private @Nullable NameContext naming;

  /** The rows of a kept plan's slots. */
  private @Nullable List<RowSource> sources;

  private LongConsumer keptPlans = bytes -> {};
  private @Nullable Binder binder;
  private boolean movesRefs;
  private @Nullable Consumer<List<String>> analysis;

  /** With no {@code parameters} for its {@code ?}s, a statement can be described but not run. */
  StatementRun(
      SessionScope scope,
      Transaction transaction,
      List<? extends @Nullable Object> parameters,
      KeyRequest keyRequest,
      Cancellation cancellation) {
    this.scope = scope;
    this.resources = scope.resources();
    this.defaults = scope.defaults();
    this.keyRequest = keyRequest;
    this.calls = new StatementCalls(this, scope);
    this.watches = new IdentityHashMap<>(2);
    this.transaction = transaction;
    this.evaluation =
        new EvaluationContext(
            resources.settings().timeZone(),
            Instant.now().truncatedTo(ChronoUnit.MICROS),
            resources.settings().text(Property.USER),
            defaults.catalogOf(defaults.ref()),
            defaults.schema(),
            defaults.ref(),
            parameters,
            cancellation,
            calls);
    this.memory = resources.memory().child();
    this.warnings = new CopyOnWriteArrayList<>();
  }

  private StatementRun(
      StatementRun outer, SessionDefaults defaults, List<? extends @Nullable Object> parameters) {
    this.resources = outer.resources;
    this.defaults = defaults;
    this.transaction = outer.transaction;
    this.evaluation = outer.evaluation.withParameters(parameters);
    this.memory = outer.memory;
    this.warnings = outer.warnings;
    this.analysis = outer.analysis;
    this.sources = outer.sources;
    this.keptPlans = outer.keptPlans;
    this.scope = outer.scope;
    this.calls = outer.calls;
    this.watches = outer.watches;
    this.held = outer.held;
    this.keyRequest = outer.keyRequest;
    this.naming =
        outer.naming == null || defaults != outer.defaults ? null : outer.naming.copyFor(this);
  }

  NameContext naming() {
    if (naming == null) {
      naming = new NameContext(resources, scope.fileFunctions(), defaults, transaction, this);
    }
    return naming;
  }

  /** Call it before anything is bound. The map may grow. */
  void hold(Map<String, RowSource> rows) {
    held = rows;
    binder = new Binder(names(), evaluation.parameters()).seeing(rows);
  }

  private Binder seeingHeld(Binder plain) {
    if (held.isEmpty()) {
      return plain;
    }
    lookups().preventReuse();
    return plain.seeing(held);
  }

  SessionScope scope() {
    return scope;
  }

  /** Runs a statement, or one entry of a batch, and then what is due at its end. */
  <T> T asStatement(Supplier<T> work, Consumer<T> discard) {
    List<Revision> before = transaction.edited();
    T result = work.get();
    try {
      calls.finish();
      new KeyChecks(this).afterStatement(before);
      watches.clear();
      return result;
    } catch (RuntimeException | Error e) {
      discard.accept(result);
      throw e;
    }
  }

  /** A live view, since a query may add warnings while its rows are read. */
  List<String> warnings() {
    return Collections.unmodifiableList(warnings);
  }

  // QueryContext

  @Override
  public Binder binder() {
    if (binder == null) {
      binder = seeingHeld(new Binder(names(), evaluation.parameters()));
    }
    return binder;
  }

  @Override
  public Binder newBinder() {
    return new Binder(names(), List.of());
  }

  @Override
  public StatementRun withParameters(List<? extends @Nullable Object> parameters) {
    return new StatementRun(this, defaults, parameters);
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
  public Parallelism parallelism() {
    return new Parallelism(
        resources.database().runtime().workers(), settings().count(Property.THREADS));
  }

  @Override
  public ScanCache scanCache() {
    return resources.scanCache();
  }

  @Override
  public BatchStream run(Plan plan) {
    return start(optimize(plan));
  }

  @Override
  public Relation.Table relation(VersionedTable table) {
    Relation.Table relation =
        TableRelations.of(
            evaluation.catalog(), table.entry(), table, table.contents(), scanCache());
    return relation.withSource(lookups().noteTarget(table, relation.source()));
  }

  @Override
  public boolean hasSeveralBranches() {
    return versions().refs().stream().filter(ref -> ref.type() != Ref.Type.TAG).count() > 1;
  }

  @Override
  public RowWatch watchOf(VersionedTable table) {
    return watches.getOrDefault(table, RowWatch.NONE);
  }

  @Override
  public void warn(String warning) {
    warnings.addIfAbsent(warning);
  }

  // MergeContext

  @Override
  public VersionStore versions() {
    return resources.versions();
  }

  @Override
  public Flusher flusher() {
    return resources.database().flusher();
  }

  @Override
  public Tables tables() {
    return resources.warehouse().tables();
  }

  @Override
  public BoundQuery bindStored(String sql, String defaultSchema, CatalogState state) {
    return bindStored(sql, defaultSchema, ref(), state);
  }

  @Override
  public BoundQuery bindStored(
      String sql, String defaultSchema, String branch, CatalogState state) {
    return bindStored(sql, defaultSchema, revision(branch).withState(state));
  }

  @Override
  public void drawFrom(String branch, List<CatalogState> states) {
    calls.writesTo(states.stream().map(revision(branch)::withState).toList());
  }

  @Override
  public MergeContext withBranchState(String branch, CatalogState state) {
    StatementRun other = withParameters(evaluation.parameters());
    other.naming().overrideBranch(revision(branch).withState(state));
    return other;
  }

  // StatementContext

  @Override
  public NameResolver names() {
    return naming().resolver();
  }

  @Override
  public Arguments arguments() {
    return naming().arguments();
  }

  @Override
  public String schema() {
    return defaults.schema();
  }

  @Override
  public Transaction transaction() {
    return transaction;
  }

  @Override
  public ResolvedName writable(TableName name) {
    return asTarget(naming().writable(name));
  }

  @Override
  public ResolvedName compactable(TableName name) {
    return asTarget(naming().compactable(name));
  }

  @Override
  public ResolvedName creatable(TableName name, boolean temporary) {
    return asTarget(naming().creatable(name, temporary));
  }

  private ResolvedName asTarget(ResolvedName place) {
    calls.writesTo(List.of(place.revision()));
    return place;
  }

  @Override
  public void requireWritable(Revision revision) {
    naming().requireWritable(revision);
  }

  @Override
  public Counters counters() {
    return tables().ids().counters();
  }

  @Override
  public StateChange.Access accessTo(Revision revision) {
    return new StateChange.Access(
        revision.catalog()::load, versions().horizon(), WritePlans.resources(this));
  }

  @Override
  public void watch(VersionedTable table, RowWatch watch) {
    watches.put(table, watch);
  }

  @Override
  public KeyRequest keyRequest() {
    return keyRequest;
  }

  @Override
  public Revision writableCatalog(TableName name) {
    return naming().writableCatalog(name);
  }

  @Override
  public void removesRowsFrom(ResolvedName place) {
    naming().removesRowsFrom(place);
  }

  @Override
  public VersionedTable draftTable(ResolvedName place, List<ColumnSpec> columns) {
    return transaction.tables().create(place.requireSchema(), place.name(), columns);
  }

  @Override
  public void define(String sql, Revision revision, String schema) {
    List<Parsed> script = Parser.script(sql);
    if (script.size() != 1) {
      throw SqlState.SYNTAX_ERROR.error("A definition is one statement.");
    }
    script
        .get(0)
        .syntax()
        .accept(scope.runners())
        .run(new StatementRun(this, defaults.at(revision.name(), schema), List.of()));
  }

  @Override
  public SystemTables systemTables(Revision revision) {
    return naming().systemTables(revision);
  }

  @Override
  public BoundQuery bindStored(String sql, String defaultSchema, Revision revision) {
    return naming().bindStored(sql, defaultSchema, revision);
  }

  @Override
  public Lookups lookupsOf(String sql, String defaultSchema, Revision revision) {
    StatementRun probe = withParameters(List.of());
    probe.bindStored(sql, defaultSchema, revision);
    return probe.lookups();
  }

  @Override
  public String warehouseLocation() {
    return warehouse().location();
  }

  @Override
  public boolean isWarehouseInMemory() {
    return warehouse().isInMemory();
  }

  // PlanContext

  @Override
  public Plan optimize(Plan plan) {
    return settings().flag(Property.DEBUG_OPTIMIZER) ? Optimizer.optimize(plan, evaluation) : plan;
  }

  @Override
  public BatchStream start(Plan optimized) {
    return analysis == null
        ? resources.engine().run(optimized, execution())
        : Explain.traced(resources.engine(), optimized, execution(), analysis);
  }

  @Override
  public BatchStream startQuery(Plan optimized) {
    BatchStream rows = start(optimized);
    return analysis == null && PlainScan.scanOf(optimized) != null
        ? PlainScan.wrap(rows, optimized, execution(), resources.database().runtime().workers())
        : rows;
  }

  @Override
  public List<String> explain(Plan optimized) {
    return Explain.text(optimized, execution());
  }

  /**
   * Uses the connection's memory budget, not the statement's, since a query's rows are read after
   * this run has closed.
   */
  private ExecutionContext execution() {
    return ExecutionContext.of(
        evaluation,
        requireNonNullElse(sources, List.of()),
        sources != null,
        resources.memory(),
        settings());
  }

  @Override
  public void analyzeTo(Consumer<List<String>> analysis) {
    this.analysis = analysis;
  }

  @Override
  public boolean isAnalyzed() {
    return analysis != null;
  }

  @Override
  public KeptRows keepRows(List<DataType> types) {
    return resources.keepRows(types);
  }

  @Override
  public Lookups lookups() {
    return naming().lookups();
  }

  @Override
  public PlanContext planning(ParameterSignature signature) {
    StatementRun run = withParameters(evaluation.parameters());
    run.lookups().keepPlan(signature);
    run.binder = run.seeingHeld(new Binder(run.names(), evaluation.parameters(), signature));
    return run;
  }

  /** {@code listener} is told the size of each plan that the statement keeps. */
  void onKeptPlan(LongConsumer listener) {
    keptPlans = listener;
  }

  @Override
  public void countKeptPlan(long bytes) {
    keptPlans.accept(bytes);
  }

  @Override
  public PlanContext withSources(
      List<RowSource> rows, List<? extends @Nullable Object> parameters) {
    StatementRun run = withParameters(parameters);
    run.sources = rows;
    return run;
  }

  @Override
  public @Nullable PlanContext rebind(
      Lookups earlier,
      @Nullable VersionedTable target,
      List<? extends @Nullable Object> parameters) {
    if (naming != null && !naming.allows(earlier)) {
      return null;
    }
    List<RowSource> rows =
        earlier.bind(defaults, evaluation.zone(), transaction, target, resources);
    return rows == null ? null : withSources(rows, parameters);
  }

  // VersionContext and MaintenanceContext

  @Override
  public History history() {
    return resources.history();
  }

  @Override
  public String ref() {
    return defaults.ref();
  }

  @Override
  public Revision revision(String name) {
    return transaction.revision(name);
  }

  @Override
  public void moveTo(Revision revision) {
    defaults.moveTo(revision.name());
  }

  @Override
  public void leaveSnapshot(String command) {
    transaction.leaveSnapshot(command);
  }

  @Override
  public void beginRefCommand(String command) {
    defaults.requireWritable();
    leaveSnapshot(command);
    movesRefs = true;
  }

  @Override
  public Warehouse warehouse() {
    return resources.warehouse();
  }

  @Override
  public void close() {
    memory.close();
    if (movesRefs) {
      flusher().refChanged();
    }
  }
}
