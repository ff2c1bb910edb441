package dev.anabranch.database.resolve;

import dev.anabranch.compiler.parse.BareNames;
import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.compiler.syntax.Argument;
import dev.anabranch.compiler.syntax.At;
import dev.anabranch.compiler.syntax.Locking;
import dev.anabranch.compiler.syntax.TableName;
import dev.anabranch.compiler.validate.DeclaredType;
import dev.anabranch.compiler.validate.Namespace;
import dev.anabranch.compiler.validate.Relation;
import dev.anabranch.database.system.SystemTables;
import dev.anabranch.database.temporary.TemporaryCatalog;
import dev.anabranch.database.transaction.ReadScope;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.database.type.DeclaredTypes;
import dev.anabranch.engine.expression.Constants;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.access.TableState;
import dev.anabranch.storage.access.Version;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.RelationEntry;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.TypeEntry;
import dev.anabranch.storage.metadata.ViewEntry;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.Names;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Resolves table names and {@code AT} clauses, either in a statement or inside a view that it
 * reads.
 */
public final class NameResolver implements Namespace {
  /** The table property of a materialized view that was made {@code WITH NO DATA}. */
  public static final String UNPOPULATED = "materialized-view.unpopulated";

  private static final int DEEPEST_VIEW = 64;

  private final NameContext context;
  private final Supplier<Revision> home;
  private final SearchPath path;
  private final int viewDepth;
  private final @Nullable String bareView;

  /** The text of the view or check that is being bound, if it is one. */
  private final @Nullable String storedSql;

  /**
   * {@code home} is the revision for names that give no ref. It is lazy, since the connection's
   * branch may have been dropped.
   */
  NameResolver(NameContext context, Supplier<Revision> home, SearchPath path) {
    this(context, home, path, 0, null, null);
  }

  /**
   * For a stored text. That of a temporary view reads the connection's ref, and its other such
   * objects.
   */
  static NameResolver ofStored(
      NameContext context,
      String sql,
      String schema,
      Revision revision,
      int viewDepth,
      @Nullable String bareView) {
    return revision.isTemporary()
        ? new NameResolver(
            context,
            context::current,
            new SearchPath(List.of(schema), () -> Optional.of(revision)),
            viewDepth,
            bareView,
            sql)
        : new NameResolver(
            context, () -> revision, SearchPath.of(schema), viewDepth, bareView, sql);
  }

  /**
   * {@code bareView} is the outermost view being expanded, if no name on the way here gave a ref.
   */
  private NameResolver(
      NameContext context,
      Supplier<Revision> home,
      SearchPath path,
      int viewDepth,
      @Nullable String bareView,
      @Nullable String storedSql) {
    this.storedSql = storedSql;
    this.context = context;
    this.home = home;
    this.path = path;
    this.viewDepth = viewDepth;
    this.bareView = bareView;
  }

  /** A resolver that acts as if the connection were at another revision. */
  public NameResolver at(Revision revision) {
    return revision.isTemporary()
        ? this
        : new NameResolver(context, () -> revision, path, viewDepth, bareView, storedSql);
  }

  /**
   * The revision that a ref names. Fails if the keyword is wrong, as in {@code AT TAG} with a
   * branch.
   */
  public Revision revision(At.Ref ref) {
    String name = context.arguments().text(ref.name());
    Revision named = context.revisionNamed(name);
    String kind =
        named.version().kind() == Version.Kind.REMOTE ? "BRANCH" : named.version().kind().name();
    boolean differs =
        !kind.equals(ref.kind().name())
            && ref.kind() != At.Kind.REF
            && ref.kind() != At.Kind.COMMIT;
    if (differs && !name.contains("~")) {
      throw SqlState.WRONG_OBJECT_TYPE.error(
          "'%s' is not a %s: it is %s. Write %s or REF before it.",
          name, Names.fold(ref.kind().name()), named, kind);
    }
    if (named.name().equals(name)) {
      context.lookups().noteRef(named);
    } else {
      context.lookups().preventReuse();
    }
    return ref.asOf() == null ? named : asOf(named, ref.asOf());
  }

  /** The revision that an {@code AT} clause names, for something other than a table's rows. */
  public Revision revision(@Nullable At at) {
    return revision(null, withoutSnapshot(at));
  }

  public Revision revision(@Nullable String catalog, @Nullable At at) {
    if (catalog != null) {
      Optional<Revision> other = context.transaction().otherCatalog(catalog);
      if (other.isPresent() && (at == null || at instanceof At.Snapshot)) {
        context.lookups().preventReuse();
        return other.get();
      }
      context.defaults().requireCatalog(catalog);
    }
    boolean known = at != null && context.arguments().areKnown(at);
    if (known && at instanceof At.Ref ref) {
      return revision(ref);
    }
    Optional<String> ref = Optional.ofNullable(catalog).flatMap(context.defaults()::refIn);
    Revision base = ref.map(name -> revision(At.Ref.named(name))).orElseGet(home);
    if (catalog != null && !base.isVersioned()) {
      base = context.current();
    }
    return known && at instanceof At.Timestamp timestamp ? asOf(base, timestamp.time()) : base;
  }

  private Revision asOf(Revision revision, Argument time) {
    context.lookups().preventReuse();
    Instant when = context.arguments().time(time);
    // New commits are too late for a time that has passed.
    Commit head =
        when.isBefore(Instant.now()) ? revision.commit() : context.transaction().headOf(revision);
    Commit commit = context.history().asOf(head, when, revision.name());
    return context.transaction().revision(commit);
  }

  static @Nullable At withoutSnapshot(@Nullable At at) {
    if (at instanceof At.Snapshot) {
      throw SqlState.WRONG_OBJECT_TYPE.error(
          "AT SNAPSHOT only reads a table's rows. Here, use AT BRANCH, TAG, COMMIT or TIMESTAMP.");
    }
    return at;
  }

  public boolean isCatalog(String name) {
    return context.defaults().isCatalog(name);
  }

  public ResolvedName locate(TableName name) {
    return locate(name.parts(), withoutSnapshot(name.at()));
  }

  /** Counts as a read of whether the name is taken, and by what. */
  ResolvedName locate(List<String> name, @Nullable At at) {
    ResolvedName place = placeOf(name, at);
    context.transaction().recordRead(place.revision(), ReadScope.DEFINITION, place.key());
    return place;
  }

  /** Where a new object of this name belongs: never among the temporary ones, unless it says so. */
  ResolvedName placeForNew(TableName name) {
    if (name.parts().size() > 1) {
      return locate(name);
    }
    ResolvedName place = path.forCreation(revision(name.at()), name.simpleName());
    context.transaction().recordRead(place.revision(), ReadScope.DEFINITION, place.key());
    return place;
  }

  /**
   * A query as it is to be stored: what the search path finds past its first schema is qualified.
   * The text then counts as this warehouse's own.
   */
  public String pinned(String query, Revision revision) {
    String stored = qualified(query, revision);
    if (!revision.isTemporary()) {
      context.receivedSql().trust(stored);
    }
    return stored;
  }

  private String qualified(String query, Revision revision) {
    return path.schemas().size() == 1
        ? query
        : BareNames.qualified(
            query,
            name -> {
              ResolvedName place =
                  path.find(
                      revision.isTemporary() ? home.get() : revision, name, context.lookups());
              boolean hidden =
                  revision.isTemporary()
                      && path.temporaryPlace(name).flatMap(ResolvedName::relation).isPresent();
              return Optional.of(place.schema())
                  .filter(schema -> !hidden && !Names.same(schema, path.schemas().get(0)));
            });
  }

  @Override
  public Optional<DeclaredType> type(List<String> name) {
    return findType(new TableName(name, null)).map(entry -> DeclaredTypes.of(entry, this));
  }

  /** The enum or domain of this name. Types belong to the warehouse. */
  public Optional<TypeEntry> findType(TableName name) {
    List<String> parts = name.parts();
    Revision named = revision(parts.size() > 2 ? parts.get(0) : null, name.at());
    Revision revision = named.isVersioned() ? named : context.current();
    List<String> schemas = parts.size() > 1 ? List.of(parts.get(parts.size() - 2)) : path.schemas();
    return schemas.stream()
        .filter(schema -> revision.isVersioned())
        .flatMap(
            schema ->
                context
                    .lookups()
                    .find(revision, TypeEntry.keyOf(schema, name.simpleName()))
                    .stream())
        .map(TypeEntry.class::cast)
        .findFirst();
  }

  /** The sequence of this name, looked up as a table would be. */
  public Optional<NamedSequence> findSequence(TableName name) {
    if (name.parts().size() > 1) {
      return NamedSequence.at(locate(name));
    }
    Revision revision = revision(name.at());
    return Stream.concat(
            path.temporaryPlace(name.simpleName()).filter(place -> name.at() == null).stream(),
            path.schemas().stream()
                .map(schema -> new ResolvedName(revision, schema, name.simpleName())))
        .flatMap(place -> NamedSequence.at(place).stream())
        .findFirst();
  }

  public NamedSequence sequence(TableName name) {
    return findSequence(name).orElseThrow(() -> NamedSequence.unknown(locate(name)));
  }

  /** In {@code x.t}, {@code x} is a schema; failing that, a catalog. */
  private ResolvedName placeOf(List<String> name, @Nullable At at) {
    String last = name.get(name.size() - 1);
    if (name.size() > 3) {
      throw SqlState.INVALID_NAME.error(
          "'%s' has too many parts: a table's name is [catalog.][schema.]table.",
          String.join(".", name));
    }
    String first = name.get(0);
    if (at == null && path.temporary() != null) {
      if (name.size() == 2 && Names.same(first, TemporaryCatalog.SCHEMA)) {
        context.transaction().openTemporary();
        return path.temporaryPlace(last).orElseThrow();
      } else if (name.size() == 1) {
        context.lookups().noteBareName(last);
        if (registered(name, at) != null) {
          throw SqlState.WRONG_OBJECT_TYPE.error(
              "'%s' is Arrow data that this connection has registered, and can only be queried. Unregister it, or name a table with its schema.",
              last);
        }
        Optional<ResolvedName> own =
            path.temporaryPlace(last).filter(place -> place.relation().isPresent());
        if (own.isPresent()) {
          return own.get();
        }
      }
    }
    if (name.size() == 1) {
      return path.find(revision(null, at), last, context.lookups());
    }
    if (name.size() == 3) {
      return new ResolvedName(revision(first, at), name.get(1), last);
    }
    Revision revision = revision(null, at);
    boolean isCatalog =
        context.defaults().isCatalog(first)
            && context.lookups().find(revision, SchemaEntry.keyOf(first)).isEmpty();
    return isCatalog
        ? path.find(revision(first, at), last, context.lookups())
        : new ResolvedName(revision, first, last);
  }

  @Override
  public Relation relation(List<String> name, @Nullable At at) {
    RowSource given = registered(name, at);
    if (given != null) {
      context.lookups().preventReuse();
      return new Relation.Table(
          context.defaults().catalog(),
          TemporaryCatalog.SCHEMA,
          given.name(),
          given,
          0,
          Set.of(),
          Set.of(),
          Set.of());
    }
    ResolvedName place = context.asRead(locate(name, at));
    String catalog = context.defaults().catalogOf(place.revision());
    if (SystemTables.isSystemSchema(place.schema())) {
      withoutSnapshot(at);
      context.lookups().preventReuse();
      recordReadOfSystemTable(place);
      RowSource rows = context.systemTables(place.revision()).open(place.schema(), place.name());
      return new Relation.Table(
          catalog, place.schema(), place.name(), rows, 0, Set.of(), Set.of(), Set.of());
    }
    if (place.relation().isEmpty() && !(at instanceof At.Snapshot)) {
      Optional<NamedSequence> sequence = findSequence(new TableName(name, at));
      if (sequence.isPresent()) {
        context.lookups().preventReuse();
        return TableRelations.of(
            catalog, sequence.get(), context.queries().tables().ids().counters());
      }
    }
    boolean bare = isBare(name, at);
    if (bare) {
      context.refuseNamesake(place, bareView);
    }
    RelationEntry entry = place.requireRelation();

    context.transaction().recordRead(place.revision(), entry.key());
    if (entry instanceof ViewEntry view) {
      if (view.partition() != null && view.partition().bounds() == null) {
        throw SqlState.NOT_SUPPORTED.error(
            "Reading the default or hash partition %s by itself is not supported. Its rows are in %s.",
            place, view.partition().table());
      }
      withoutSnapshot(at);
      context.lookups().note(place.revision(), entry.key(), Optional.of(entry));
      NameResolver inner = inside(view, place.revision(), bare);
      return new Relation.View(
          catalog,
          view.schema(),
          view.name(),
          Parser.query(view.requireSql()),
          view.columns(),
          inner);
    }
    TableState table = table(place, at);
    if (table.table().properties().containsKey(UNPOPULATED)) {
      throw SqlState.OBJECT_CLOSED.error(
          "The materialized view %s has no rows yet. Run REFRESH MATERIALIZED VIEW %s.",
          place, place);
    }
    String label =
        table.holder() != null && at instanceof At.Snapshot
            ? context.defaults().catalogOf(table.commit().hash().hex())
            : catalog;
    if (at instanceof At.Snapshot) {
      context.lookups().preventReuse();
    }
    TableEntry stored = place.requireTable();
    Relation.Table relation =
        TableRelations.of(
            label, stored, table.table(), table.contents(), context.queries().scanCache());
    return relation.withSource(
        context.lookups().note(place.revision(), stored, table.table(), relation.source()));
  }

  /** Registered rows are seen wherever a temporary table would be. */
  private @Nullable RowSource registered(List<String> name, @Nullable At at) {
    return name.size() == 1 && at == null && path.temporary() != null
        ? context.registered().find(name.get(0))
        : null;
  }

  /** Those that show more than the objects and their definitions. */
  private void recordReadOfSystemTable(ResolvedName place) {
    switch (Names.fold(place.toString())) {
      case "sys.refs", "sys.reflog", "sys.retained" -> context.transaction().recordReadOfRefs();
      case "sys.log", "sys.loads" ->
          context.transaction().recordRead(place.revision(), ReadScope.HEAD, "");
      default -> {}
    }
  }

  /**
   * Whether the name falls back on the connection's ref, because neither it nor an enclosing view
   * gives one.
   */
  private boolean isBare(List<String> name, @Nullable At at) {
    return at == null
        && (viewDepth == 0 || bareView != null)
        && (name.size() == 1 || context.defaults().refIn(name.get(0)).isEmpty());
  }

  @Override
  public @Nullable String lockRequest(List<String> name, @Nullable At at, Locking clause) {
    ResolvedName place = locate(name, withoutSnapshot(at));
    if (place.revision().isTemporary()) {
      return null;
    } else if (!place.revision().isVersioned()
        || !(place.relation().orElse(null) instanceof TableEntry)) {
      throw SqlState.NOT_SUPPORTED.error(
          "Locking the rows of %s is not supported: it is no table of the warehouse.", place);
    }
    String ref = place.revision().name();
    return new LockTarget(
            clause.mode(),
            clause.waiting(),
            ref.equals(context.defaults().ref()) ? "" : ref,
            place.key())
        .text();
  }

  /** The table at a place, or as it was at the snapshot that {@code at} names. */
  TableState table(ResolvedName place, @Nullable At at) {
    if (at instanceof At.Snapshot snapshot && context.arguments().areKnown(at)) {
      return place.history().find(context.arguments().number(snapshot.id()));
    }
    VersionedTable table = place.loadTable();
    return new TableState(
        place.revision().catalog().version().map(Version::commit).orElse(null),
        table,
        table.contents());
  }

  private NameResolver inside(ViewEntry view, Revision revision, boolean bare) {
    if (viewDepth == DEEPEST_VIEW) {
      throw SqlState.INVALID_DEFINITION.error(
          "The view %s reads itself, or lies under more than %d other views. Replace or drop it.",
          view.displayName(), DEEPEST_VIEW);
    }
    String outermost = bareView == null ? view.name() : bareView;
    return ofStored(
        context,
        view.sql(),
        view.defaultSchema(),
        revision,
        viewDepth + 1,
        bare ? outermost : null);
  }

  @Override
  public Plan tableFunction(String name, List<@Nullable Object> arguments, @Nullable At at) {
    context.lookups().preventReuse();
    return new CatalogFunctions(context, this).call(name, arguments, at);
  }

  @Override
  public String mergeBase(String left, String right) {
    context.lookups().preventReuse();
    return context.history().mergeBases(context.headOf(left), context.headOf(right)).stream()
        .findFirst()
        .orElseThrow(
            () ->
                SqlState.UNKNOWN_OBJECT.error(
                    "'%s' and '%s' have no commit in common.", left, right))
        .hash()
        .hex();
  }

  @Override
  public @Nullable Object evaluate(Expr constant) {
    if (Exprs.contains(constant, Functions::variesByExecution)) {
      context.lookups().preventReuse();
    }
    return Constants.evaluate(constant, context.queries().evaluation());
  }

  void requireFileAccess() {
    if (storedSql != null && context.receivedSql().contains(storedSql)) {
      throw SqlState.NOT_PERMITTED.error(
          "A view or check that came from another warehouse may not read files. Look at its query, and create it again here to allow that.");
    }
  }
}
