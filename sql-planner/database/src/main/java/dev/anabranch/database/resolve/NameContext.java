package dev.anabranch.database.resolve;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.compiler.syntax.TableName;
import dev.anabranch.compiler.translate.Binder;
import dev.anabranch.compiler.translate.BoundQuery;
import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.result.RegisteredTables;
import dev.anabranch.database.system.SystemTables;
import dev.anabranch.database.temporary.TemporaryCatalog;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.database.transaction.SessionDefaults;
import dev.anabranch.database.transaction.SessionResources;
import dev.anabranch.database.transaction.Transaction;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.ReceivedSql;
import dev.anabranch.storage.version.VersionStore;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state shared by one statement's name resolvers: what names resolve against, and the lookups
 * made so far.
 */
public final class NameContext {
  private final SessionResources resources;
  private final FileFunctions fileFunctions;
  private final SessionDefaults defaults;
  private final Transaction transaction;
  private final MergeContext queries;
  private final Lookups lookups;
  private @Nullable ResolvedName losingRows;
  private @Nullable Revision overridden;
  private List<Revision> frozen = List.of();

  /** Table functions and constant arguments are evaluated in {@code queries}. */
  public NameContext(
      SessionResources resources,
      FileFunctions fileFunctions,
      SessionDefaults defaults,
      Transaction transaction,
      MergeContext queries) {
    this.resources = resources;
    this.fileFunctions = fileFunctions;
    this.defaults = defaults;
    this.transaction = transaction;
    this.queries = queries;
    this.lookups = new Lookups(defaults, queries.evaluation().zone());
  }

  /** A copy for other parameter values, with no lookups recorded. */
  public NameContext copyFor(MergeContext other) {
    NameContext copy = new NameContext(resources, fileFunctions, defaults, transaction, other);
    copy.losingRows = losingRows;
    copy.overridden = overridden;
    copy.frozen = frozen;
    return copy;
  }

  /** The resolver of the statement's own text. */
  public NameResolver resolver() {
    return new NameResolver(
        this, this::current, new SearchPath(defaults.searchPath(), transaction::temporary));
  }

  /** The revision of the connection's ref in this transaction. */
  public Revision current() {
    return transaction.revision(defaults.ref());
  }

  public Lookups lookups() {
    return lookups;
  }

  public Arguments arguments() {
    return new Arguments(
        queries.evaluation(),
        index -> lookups.noteParameter(index, queries.evaluation().parameter(index)));
  }

  public ResolvedName writable(TableName name) {
    return writable(resolver().locate(name));
  }

  /** As {@link #writable}, but also on a protected branch. */
  public ResolvedName compactable(TableName name) {
    ResolvedName place = resolver().locate(name);
    requireCompactable(place.revision());
    return outsideSystem(place);
  }

  public ResolvedName creatable(TableName name, boolean temporary) {
    if (!temporary) {
      return writable(resolver().placeForNew(name));
    }
    List<String> parts = name.parts();
    if (name.at() != null
        || parts.size() > 2
        || (parts.size() == 2 && !Names.same(parts.get(0), TemporaryCatalog.SCHEMA))) {
      throw SqlState.INVALID_DEFINITION.error(
          "A temporary table or view is in no schema and on no branch. Give just its name.");
    }
    return new ResolvedName(
        transaction.openTemporary(), TemporaryCatalog.SCHEMA, name.simpleName());
  }

  private ResolvedName writable(ResolvedName place) {
    requireWritable(place.revision());
    return outsideSystem(place);
  }

  private static ResolvedName outsideSystem(ResolvedName place) {
    if (SystemTables.isSystemSchema(place.schema())) {
      throw SqlState.NOT_PERMITTED.error(
          "The schema '%s' is the system's, and can only be read.", place.schema());
    }
    return place;
  }

  public Revision writableCatalog(TableName name) {
    List<String> parts = name.parts();
    if (parts.size() > 2) {
      throw SqlState.INVALID_NAME.error("'%s' has too many parts: write [catalog.]name.", name);
    }
    Revision revision =
        resolver()
            .revision(
                parts.size() == 2 ? parts.get(0) : null, NameResolver.withoutSnapshot(name.at()));
    requireWritable(revision);
    transaction.recordListing(revision);
    return revision;
  }

  public void requireWritable(Revision revision) {
    requireCompactable(revision);
    if (revision.isVersioned()) {
      resources.versions().requireUnprotected(revision.name());
    }
  }

  private void requireCompactable(Revision revision) {
    if (!revision.isTemporary()) {
      defaults.requireWritable();
    }
    transaction.requireWritable(revision);
  }

  public void removesRowsFrom(ResolvedName place) {
    losingRows = place;
  }

  /** Whether an earlier plan suits the statement's target, whose ref may be a parameter. */
  public boolean allows(Lookups earlier) {
    return losingRows == null || earlier.allowsRemovalFrom(losingRows, defaults);
  }

  /**
   * Refuses a statement that removes rows from a table on one ref, and reads that table by a bare
   * name from another. It would replace one branch's rows with another's, probably by mistake.
   */
  void refuseNamesake(ResolvedName read, @Nullable String bareView) {
    ResolvedName written = losingRows;
    if (written == null
        || !written.revision().isVersioned()
        || !read.revision().isVersioned()
        || !Names.same(written.schema(), read.schema())
        || !Names.same(written.name(), read.name())) {
      return;
    }
    if (written.revision().name().equals(read.revision().name())) {
      lookups.noteNamesake();
      return;
    }
    throw SqlState.AMBIGUOUS_NAME.error(
        "This statement removes rows from %s on %s, but reads %s from %s%s. Say which is meant:"
            + " write %s or %s after %s where it is read.",
        written,
        written.revision(),
        read,
        read.revision(),
        bareView == null ? "" : " through the view " + bareView,
        atClause(written.revision()),
        atClause(read.revision()),
        bareView == null ? read.name() : bareView);
  }

  private static String atClause(Revision revision) {
    return "AT " + revision.version().kind() + " " + Parser.quoteIfNeeded(revision.name());
  }

  /**
   * From now on, a query that names this revision's branch reads this revision's state. A merge
   * tests views this way before it commits.
   */
  public void overrideBranch(Revision revision) {
    overridden = revision;
  }

  /** From now on, queries do not see what is written to this revision, which is about to be. */
  public void freeze(Revision revision) {
    if (frozen.stream().noneMatch(revision::isOn)) {
      frozen = Stream.concat(frozen.stream(), Stream.of(revision)).toList();
    }
  }

  ResolvedName asRead(ResolvedName place) {
    for (Revision earlier : frozen) {
      if (earlier.isOn(place.revision())) {
        lookups.preventReuse();
        return new ResolvedName(earlier, place.schema(), place.name());
      }
    }
    return place;
  }

  /** Resolves a ref that a query names, taking {@link #overrideBranch} into account. */
  Revision revisionNamed(String name) {
    return overridden != null && overridden.name().equals(name)
        ? overridden
        : transaction.revision(name);
  }

  /** The commit that a ref names, for a query about its history. */
  Commit headOf(String ref) {
    return transaction.headOf(transaction.revision(ref));
  }

  public SystemTables systemTables(Revision revision) {
    return systemTables(revision, defaults.catalogOf(revision));
  }

  /** {@code catalog} is the name to show the revision under. */
  public SystemTables systemTables(Revision revision, String catalog) {
    transaction.recordListing(revision);
    return new SystemTables(
        resources,
        revision,
        catalog,
        view -> bindStored(view.requireSql(), view.defaultSchema(), revision).columns());
  }

  public BoundQuery bindStored(String sql, String defaultSchema, Revision revision) {
    return new Binder(NameResolver.ofStored(this, sql, defaultSchema, revision, 0, null), List.of())
        .bind(Parser.query(sql));
  }

  ReceivedSql receivedSql() {
    return resources.warehouse().receivedSql();
  }

  SessionDefaults defaults() {
    return defaults;
  }

  Transaction transaction() {
    return transaction;
  }

  TableFiles tableFiles() {
    return new TableFiles(resources.warehouse(), resources.forWrites(), defaults.readOnly());
  }

  RegisteredTables registered() {
    return resources.registered();
  }

  VersionStore versions() {
    return resources.versions();
  }

  History history() {
    return resources.history();
  }

  MergeContext queries() {
    return queries;
  }

  FileFunctions fileFunctions() {
    return fileFunctions;
  }
}
