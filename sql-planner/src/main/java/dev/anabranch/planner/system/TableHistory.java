package dev.anabranch.planner.system;

import static java.util.Objects.requireNonNull;

import dev.anabranch.planner.transaction.Revision;
import dev.anabranch.planner.transaction.Workspace;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * A table's snapshots. Its metadata keeps only the last few, so the rest are found through commits.
 */
public final class TableHistory {
  private final Workspace workspace;
  private final Revision revision;
  private final TableEntry entry;

  public TableHistory(Workspace workspace, Revision revision, TableEntry entry) {
    this.workspace = workspace;
    this.revision = revision;
    this.entry = entry;
  }

  /** The table as it was when the snapshot was made. */
  public TableState find(long snapshotId) {
    TableState found = null;
    for (Iterator<TableState> states = states().iterator(); states.hasNext(); ) {
      TableState state = states.next();
      Snapshot snapshot = state.table().snapshot(snapshotId);
      if (snapshot != null) {
        found = new TableState(state.commit(), state.table(), snapshot);
      } else if (found != null) {
        break;
      }
    }
    if (found == null) {
      throw SqlState.UNKNOWN_OBJECT.error(
          "The table %s has no snapshot %d on %s. table_history('%s') lists them.",
          entry.displayName(), snapshotId, revision, entry.displayName());
    }
    return found;
  }

  /** Each snapshot with the commit that brought it, oldest first. */
  List<TableState> snapshots() {
    Map<Long, TableState> byId = new HashMap<>();
    states()
        .forEach(
            state -> {
              for (Snapshot snapshot : state.table().snapshots()) {
                byId.put(
                    snapshot.snapshotId(), new TableState(state.commit(), state.table(), snapshot));
              }
            });
    Comparator<Snapshot> byAge = Comparator.comparingLong(Snapshot::sequenceNumber);
    return byId.values().stream()
        .sorted(
            Comparator.<TableState>comparingLong(state -> state.commit().generation())
                .thenComparing(state -> requireNonNull(state.snapshot()), byAge))
        .toList();
  }

  @Nullable Snapshot current() {
    return workspace.warehouse().tables().load(entry).currentSnapshot();
  }

  /** The table in the transaction, and then at each commit back to its creation. */
  private Stream<TableState> states() {
    Stream<TableState> committed =
        workspace
            .history()
            .firstParents(revision.commit())
            .map(
                commit ->
                    workspace
                        .versions()
                        .stateOf(commit)
                        .sameTable(entry)
                        .map(old -> stateAt(commit, old)))
            .takeWhile(Optional::isPresent)
            .map(Optional::get);
    return Stream.concat(Stream.of(stateAt(revision.commit(), entry)), committed);
  }

  private TableState stateAt(Commit commit, TableEntry old) {
    VersionedTable table = workspace.warehouse().tables().load(old);
    return new TableState(commit, table, table.currentSnapshot());
  }
}
