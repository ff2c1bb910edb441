package dev.anabranch.storage.flush;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Trie;
import dev.anabranch.storage.delta.Relocation;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.flush.RecentFlushes.Prefix;
import dev.anabranch.storage.iceberg.Flush;
import dev.anabranch.storage.iceberg.TableContents;
import dev.anabranch.storage.iceberg.TableWorkspace;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.tail.Segment;
import dev.anabranch.storage.tail.Tail;
import dev.anabranch.storage.warehouse.Warehouse;
import dev.anabranch.storage.write.Rewrites;
import dev.anabranch.storage.write.WriteResources;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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
    Tail tail = tables.tails().read(MetadataPointer.tailOf(entry));
    Prefix start = startOf(entry, tables);
    String path;
    boolean noted;
    try {
      path = MetadataPointer.pathOf(write(entry, start, workspace));
      noted =
          warehouse
              .flushLog()
              .record(
                  Flush.keyOf((MetadataPointer) entry.handle()),
                  number -> new Flush(number, path).value(),
                  source,
                  state ->
                      Objects.equals(start, RecentFlushes.of(tail, entry, state))
                          ? Optional.of(RecentFlushes.adding(tail, entry, state))
                          : Optional.empty());
    } catch (RuntimeException | Error e) {
      if (!(e instanceof AnabranchException known && known.state() == SqlState.OUTCOME_UNKNOWN)) {
        workspace.discard();
      }
      throw e;
    }
    if (!noted) {
      workspace.discard();
    }
    if (tables.flushOf(entry) == null) {
      // Another flush has come between. Or a vacuum has dropped the note already, and trying again
      // reports that the commit has expired.
      flush(commit, entry);
    }
  }

  /** Writes the table as plain Iceberg, and returns the entry for that. Nothing is logged. */
  public TableEntry write(TableEntry entry, TableWorkspace workspace) {
    return write(entry, startOf(entry, warehouse.tables()), workspace);
  }

  private TableEntry write(TableEntry entry, @Nullable Prefix start, TableWorkspace workspace) {
    VersionedTable table = workspace.load(entry, null);
    if (start != null) {
      table = movedOnto(start, table, workspace);
    }
    Snapshot before = table.currentSnapshot();
    Rewrites.settle(table, resources, true);
    Rewrites.afterWrite(table, before, resources);
    return table.save();
  }

  /** The same rows, as the files of the earlier flush and the segments that followed it. */
  private VersionedTable movedOnto(Prefix start, VersionedTable written, TableWorkspace workspace) {
    VersionedTable stored = workspace.load(written.entry(), start.flush());
    List<Segment> later = written.tail().segmentsAfter(start.tail());
    if (later.isEmpty() || !stored.schema().sameSchema(written.schema())) {
      return written;
    }
    // A tail outlasts a change of properties.
    stored.mergeSinkMarkers(stored, written);
    stored.reshape(written.shape());
    try (MemoryBudget memory = resources.memory().child()) {
      new Relocation(
              resources.read(written, new TableContents(written.currentSnapshot(), start.tail())),
              resources.read(stored),
              memory)
          .ofSegments(later)
          .forEach(stored::append);
    }
    return stored;
  }

  /**
   * Whether the snapshots of a later state of the table descend, or will, from this state's. They
   * do not if this one was flushed only after a later one.
   */
  public static boolean leadsTo(TableEntry flushed, TableEntry later, Tables tables) {
    Snapshot shown = tables.load(flushed).currentSnapshot();
    Flush flush = tables.flushOf(later);
    Prefix start = flush == null ? startOf(later, tables) : null;
    return shown == null
        || tables.load(later, start == null ? flush : start.flush()).snapshot(shown.snapshotId())
            != null;
  }

  private static @Nullable Prefix startOf(TableEntry entry, Tables tables) {
    return RecentFlushes.of(
        tables.tails().read(MetadataPointer.tailOf(entry)), entry, tables.ids().logState());
  }
}
