package dev.anabranch.storage.flush;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Trie;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.Flush;
import dev.anabranch.storage.iceberg.TableWorkspace;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.warehouse.Warehouse;
import dev.anabranch.storage.write.Rewrites;
import dev.anabranch.storage.write.WriteResources;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * Stores committed states of tables as plain Iceberg. Any number of processes may flush one state
 * at once: the first to log its files wins, and the others delete theirs.
 */
public record TailFlush(Warehouse warehouse, WriteResources resources) {
  /** Whether some of the table's rows, or removals, are only in the log. */
  public static boolean isNeeded(TableEntry table, Tables tables) {
    return MetadataPointer.tailOf(table) != null && tables.flushOf(table) == null;
  }

  /**
   * Flushes every table of these commits, and returns the states that needed it. If one fails, the
   * others are still flushed, and the failure is then thrown.
   *
   * @param plain a commit that is known to need no flush, which saves reading what it shares
   */
  public Set<TableEntry> flushAll(Collection<Commit> commits, @Nullable Commit plain) {
    Map<TableEntry, Commit> needed = new LinkedHashMap<>();
    Commit seen = plain;
    for (Commit commit : commits) {
      for (TableEntry table : tablesOf(commit, seen)) {
        if (isNeeded(table, warehouse.tables())) {
          needed.putIfAbsent(table, commit);
        }
      }
      seen = commit;
    }
    AnabranchException failure = null;
    for (Map.Entry<TableEntry, Commit> one : needed.entrySet()) {
      try {
        flush(one.getValue(), one.getKey());
      } catch (AnabranchException e) {
        // A store that is down would fail each of the others in turn, and slowly.
        if (e.state() == SqlState.IO_ERROR || e.state() == SqlState.OUTCOME_UNKNOWN) {
          throw e;
        }
        Cancellation.current().check();
        failure = failure == null ? e : failure;
      }
    }
    if (failure != null) {
      throw failure;
    }
    return needed.keySet();
  }

  /** The commit's tables, less those that it has in common with {@code other}. */
  List<TableEntry> tablesOf(Commit commit, @Nullable Commit other) {
    CatalogState state = warehouse.versions().stateOf(commit);
    return other == null
        ? state.entries(TableEntry.class)
        : warehouse.versions().stateOf(other).diff(state).stream()
            .map(Trie.Difference::after)
            .filter(TableEntry.class::isInstance)
            .map(TableEntry.class::cast)
            .toList();
  }

  /** Flushes one table of a commit, if it needs that. Loading it then gives plain Iceberg. */
  public void flush(Commit commit, TableEntry entry) {
    Tables tables = warehouse.tables();
    if (!isNeeded(entry, tables)) {
      return;
    }
    CatalogState source = warehouse.versions().stateOf(commit);
    warehouse.versions().horizon().requireFilesRetained(source);
    TableWorkspace workspace = tables.newWorkspace();
    String path;
    try {
      path = MetadataPointer.pathOf(write(entry, workspace));
      warehouse
          .flushLog()
          .record(
              Flush.keyOf((MetadataPointer) entry.handle()),
              number -> new Flush(number, path).value(),
              source);
    } catch (RuntimeException | Error e) {
      if (!(e instanceof AnabranchException known && known.state() == SqlState.OUTCOME_UNKNOWN)) {
        workspace.discard();
      }
      throw e;
    }
    Flush winner = tables.flushOf(entry);
    if (winner == null) {
      // A vacuum has dropped the note already. Trying again reports that the commit has expired.
      flush(commit, entry);
    } else if (!winner.path().equals(path)) {
      workspace.discard();
    }
  }

  /** Writes the table as plain Iceberg, and returns the entry for that. Nothing is logged. */
  public TableEntry write(TableEntry entry, TableWorkspace workspace) {
    VersionedTable table = workspace.load(entry, null);
    Snapshot before = table.currentSnapshot();
    Rewrites.settle(table, resources, true);
    Rewrites.foldIfDue(table, before, resources);
    return table.save();
  }
}
