package dev.anabranch.database.reference;

import dev.anabranch.database.merge.table.WrittenRows;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.commit.Trie;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.version.Horizon;
import dev.anabranch.storage.write.WriteResources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The way from one state of a catalog to another, with the tables of both. It loads each table, and
 * finds its written rows, at most once. Closing it returns the memory that those hold.
 */
public final class StateChange implements AutoCloseable {
  /** How tables are opened and read. */
  public record Access(
      Function<TableEntry, VersionedTable> tables, Horizon horizon, WriteResources resources) {}

  private final CatalogState before;
  private final CatalogState after;
  private final List<TableChange> recorded;
  private final Access access;
  private final WriteResources resources;
  private final IdentityHashMap<TableEntry, VersionedTable> loaded = new IdentityHashMap<>();
  private final Map<String, Optional<WrittenRows>> written = new HashMap<>();
  private @Nullable List<Trie.Difference<CatalogEntry>> differences;

  /** {@code recorded} is what was done to tables on the way, or else empty. */
  public StateChange(
      CatalogState before, CatalogState after, List<TableChange> recorded, Access access) {
    this.before = before;
    this.after = after;
    this.recorded = recorded;
    this.access = access;
    WriteResources given = access.resources();
    this.resources = new WriteResources(given.cache(), given.memory().child(), given.settings());
  }

  /** For a state that a transaction has made of the other, and that therefore records the way. */
  public static StateChange ofEdits(CatalogState before, CatalogState after, Access access) {
    List<TableChange> since = new ArrayList<>(after.changes());
    since.removeAll(before.changes());
    return new StateChange(before, after, since, access);
  }

  public CatalogState before() {
    return before;
  }

  public CatalogState after() {
    return after;
  }

  public List<TableChange> recorded() {
    return recorded;
  }

  public WriteResources resources() {
    return resources;
  }

  public List<Trie.Difference<CatalogEntry>> differences() {
    if (differences == null) {
      differences = before.diff(after);
    }
    return differences;
  }

  /** Nobody may edit the result. */
  public VersionedTable load(TableEntry entry) {
    return loaded.computeIfAbsent(entry, access.tables());
  }

  /** The earlier version of a table, under whatever name. */
  public Optional<TableEntry> earlier(TableEntry table) {
    boolean differs = false;
    for (Trie.Difference<CatalogEntry> difference : differences()) {
      if (difference.before() instanceof TableEntry old && old.id().equals(table.id())) {
        return Optional.of(old);
      }
      differs |= difference.after() instanceof TableEntry now && now.id().equals(table.id());
    }
    return differs ? Optional.empty() : Optional.of(table);
  }

  public boolean changes(TableEntry table) {
    return earlier(table).orElse(null) != table;
  }

  /** Empty if the table is new. It is one of the later state. */
  public Optional<WrittenRows> writtenIn(VersionedTable table) {
    return written.computeIfAbsent(
        table.entry().id(),
        id ->
            changes(table.entry())
                ? earlier(table.entry())
                    .map(
                        old ->
                            WrittenRows.between(
                                load(old), table, recorded, access.horizon(), resources))
                : Optional.of(new WrittenRows(table.schema().columns(), List.of(), List.of())));
  }

  @Override
  public void close() {
    resources.memory().close();
  }
}
