package dev.anabranch.database.resolve;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.compiler.parse.TableName;
import dev.anabranch.compiler.translate.Binder;
import dev.anabranch.compiler.translate.BoundQuery;
import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.system.SystemTables;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.database.transaction.SessionDefaults;
import dev.anabranch.database.transaction.SessionResources;
import dev.anabranch.database.transaction.Transaction;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.VersionStore;
import java.util.List;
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
    return copy;
  }

  /** The resolver of the statement's own text. */
  public NameResolver resolver() {
    return new NameResolver(this, this::current, defaults.schema());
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
    ResolvedName place = resolver().locate(name);
    requireWritable(place.revision());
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

  private void requireWritable(Revision revision) {
    defaults.requireWritable();
    transaction.requireWritable(revision);
  }

  public void removesRowsFrom(ResolvedName place) {
    losingRows = place;
  }

  /** Whether an earlier plan suits the statement's target, whose ref may be a parameter. */
  public boolean allows(Lookups earlier) {
    return losingRows == null || earlier.allowsRemovalFrom(losingRows, defaults);
  }

  @Nullable ResolvedName losingRows() {
    return losingRows;
  }

  /**
   * From now on, a query that names this revision's branch reads this revision's state. A merge
   * tests views this way before it commits.
   */
  public void overrideBranch(Revision revision) {
    overridden = revision;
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
        view -> bindStored(view.sql(), view.defaultSchema(), revision).columns());
  }

  public BoundQuery bindStored(String sql, String defaultSchema, Revision revision) {
    return new Binder(new NameResolver(this, () -> revision, defaultSchema), List.of())
        .bind(Parser.query(sql));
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
