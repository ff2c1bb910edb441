package dev.anabranch.database.resolve;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.validate.ParameterSignature;
import dev.anabranch.database.temporary.TemporaryCatalog;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.database.transaction.SessionDefaults;
import dev.anabranch.database.transaction.SessionResources;
import dev.anabranch.database.transaction.Transaction;
import dev.anabranch.engine.plan.SourceSlot;
import dev.anabranch.storage.access.Version;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.ViewEntry;
import dev.anabranch.storage.source.RowSource;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What binding a statement looked up in the catalog. Its plan can be reused wherever the same names
 * have the same definitions, whatever rows the tables hold.
 */
public final class Lookups {
  /** A view or a schema, or the lack of one. */
  private record Entry(@Nullable String ref, String key, Optional<CatalogEntry> found) {}

  private record Read(@Nullable String ref, String key) {
    static Read of(Revision revision, String key) {
      return new Read(revision.isVersioned() ? revision.name() : null, key);
    }
  }

  private final String ref;
  private final List<String> searchPath;
  private final String catalog;
  private final ZoneId zone;
  private final Set<Read> reads = new HashSet<>();
  private final Set<String> bareNames = new HashSet<>();
  private final List<Entry> entries = new ArrayList<>();
  private final List<TableSlot> tables = new ArrayList<>();
  private final List<TableSlot> targets = new ArrayList<>();
  private final Map<String, Version.Kind> namedRefs = new HashMap<>();
  private @Nullable ParameterSignature signature;
  private boolean reusable = true;
  private boolean readsNamesake;

  /**
   * Bare names are looked up at the ref and in the schema of {@code defaults}. Constants fold in
   * {@code zone}.
   */
  Lookups(SessionDefaults defaults, ZoneId zone) {
    this.zone = zone;
    this.ref = defaults.ref();
    this.searchPath = defaults.searchPath();
    this.catalog = defaults.catalog();
  }

  /** From now on, tables are presented as slots, which later runs can fill with other rows. */
  public void keepPlan(ParameterSignature parameters) {
    signature = parameters;
  }

  /** Notes that a name was given by a parameter, so that the plan serves only this value. */
  void noteParameter(int index, @Nullable Object value) {
    if (signature != null) {
      signature.inline(index, value);
    }
  }

  /** Notes a name that would mean a temporary table, if the connection had one. */
  void noteBareName(String name) {
    bareNames.add(name);
  }

  private boolean isShadowedIn(Transaction transaction) {
    Revision temporary = transaction.temporary().orElse(null);
    return temporary != null
        && bareNames.stream()
            .anyMatch(
                name -> temporary.state().relation(TemporaryCatalog.SCHEMA, name).isPresent());
  }

  /** Looks an entry up, and remembers the answer. */
  Optional<CatalogEntry> find(Revision revision, String key) {
    Optional<CatalogEntry> found = revision.state().entry(key);
    note(revision, key, found);
    return found;
  }

  void note(Revision revision, String key, Optional<CatalogEntry> found) {
    boolean first = reads.add(Read.of(revision, key));
    if (isCheckable(revision) && first) {
      entries.add(new Entry(nameOf(revision), key, found));
    }
  }

  /** Notes that the statement reads a table, and returns what its plan is to scan. */
  RowSource note(Revision revision, TableEntry entry, VersionedTable table, RowSource rows) {
    reads.add(Read.of(revision, entry.key()));
    if (!isCheckable(revision)) {
      return rows;
    }
    return signature != null ? add(tables, nameOf(revision), entry, table, rows) : rows;
  }

  /** As {@link #note}, for the table that the statement changes. Each run is handed that one. */
  public RowSource noteTarget(VersionedTable table, RowSource rows) {
    return signature != null ? add(targets, null, table.entry(), table, rows) : rows;
  }

  private RowSource add(
      List<TableSlot> slots,
      @Nullable String at,
      TableEntry entry,
      VersionedTable table,
      RowSource rows) {
    SourceSlot slot = new SourceSlot(tables.size() + targets.size(), rows);
    slots.add(new TableSlot(at, entry, table, slot));
    return slot;
  }

  /** Null for the connection's own ref, so that the plan follows it to other refs. */
  private @Nullable String nameOf(Revision revision) {
    return revision.name().equals(ref) ? null : revision.name();
  }

  /** Checking a lookup in an attached catalog again would cost a request to its server. */
  private boolean isCheckable(Revision revision) {
    reusable &= revision.isVersioned();
    return revision.isVersioned();
  }

  /**
   * Call it when the plan depends on something other than definitions, such as a file, a table's
   * rows or the time.
   */
  public void preventReuse() {
    reusable = false;
  }

  /** Notes that the statement reads, by a bare name, the table that it removes rows from. */
  void noteNamesake() {
    readsNamesake = true;
  }

  /** False if binding would refuse the statement, now that it removes rows from this place. */
  boolean allowsRemovalFrom(ResolvedName place, SessionDefaults defaults) {
    return !readsNamesake || place.revision().name().equals(defaults.ref());
  }

  /** Notes a ref that the statement names, which must stay a branch, or a tag. */
  void noteRef(Revision named) {
    namedRefs.put(named.name(), named.version().kind());
  }

  public boolean isReusable() {
    return reusable;
  }

  /**
   * Ends the planning, and returns the rows that the slots had. Any thread may then call {@link
   * #bind}.
   */
  public List<RowSource> release() {
    RowSource[] sources = new RowSource[tables.size() + targets.size()];
    Stream.concat(tables.stream(), targets.stream())
        .map(TableSlot::slot)
        .forEach(slot -> sources[slot.index()] = slot.release());
    return Arrays.asList(sources);
  }

  /**
   * The present rows of each slot; null if a definition has changed, or a table's size has changed
   * so much that another plan may be better. The lookups count as reads of the transaction.
   */
  public @Nullable List<RowSource> bind(
      SessionDefaults defaults,
      ZoneId timeZone,
      Transaction transaction,
      @Nullable VersionedTable target,
      SessionResources resources) {
    if (!searchPath.equals(defaults.searchPath())
        || isShadowedIn(transaction)
        || resources.registered().hasAny(bareNames)
        || !zone.equals(timeZone)
        || (!namedRefs.isEmpty()
            && !(ref.equals(defaults.ref()) && catalog.equals(defaults.catalog())))) {
      return null;
    }
    for (Map.Entry<String, Version.Kind> named : namedRefs.entrySet()) {
      if (transaction.revision(named.getKey()).version().kind() != named.getValue()) {
        return null;
      }
    }
    for (Entry entry : entries) {
      Revision revision = transaction.revision(entry.ref() == null ? defaults.ref() : entry.ref());
      if (!revision.state().entry(entry.key()).equals(entry.found())) {
        return null;
      }
      transaction.recordRead(revision, entry.key());
    }
    RowSource[] sources = new RowSource[tables.size() + targets.size()];
    for (TableSlot table : tables) {
      if (!table.fill(sources, table.rowsIn(defaults, transaction, resources))) {
        return null;
      }
    }
    for (TableSlot table : targets) {
      if (!table.fill(sources, table.rowsOf(requireNonNull(target), resources.scanCache()))) {
        return null;
      }
    }
    return Arrays.asList(sources);
  }

  /**
   * A guess at what a plan takes beyond its statement's text: its tables' columns, and its views.
   */
  public long estimatedPlanBytes() {
    long columns =
        Stream.concat(tables.stream(), targets.stream())
            .mapToLong(table -> table.slot().fields().size())
            .sum();
    long viewCharacters =
        entries.stream()
            .mapToLong(
                entry ->
                    entry.found().orElse(null) instanceof ViewEntry view ? view.sql().length() : 0)
            .sum();
    return 2048 + 400 * columns + 64 * viewCharacters;
  }

  public boolean include(Revision revision, CatalogEntry entry) {
    return reads.contains(Read.of(revision, entry.key()));
  }
}
