package dev.anabranch.database.system;

import static java.util.Objects.requireNonNull;

import dev.anabranch.database.transaction.Revision;
import dev.anabranch.database.transaction.Workspace;
import dev.anabranch.storage.attached.AttachedTransaction;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.OwnFiles;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.version.Horizon;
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
  private final Horizon horizon;

  public TableHistory(Workspace workspace, Revision revision, TableEntry entry) {
    this.workspace = workspace;
    this.revision = revision;
    this.entry = entry;
    this.horizon = workspace.versions().horizon();
  }

  /** The table as it was when the snapshot was made. */
  public TableState find(long snapshotId) {
    AttachedTransaction attached = revision.attached();
    if (attached != null) {
      Snapshot snapshot = attached.load(entry).snapshot(snapshotId);
      if (snapshot == null) {
        throw unknown(snapshotId);
      }
      return new TableState(null, attached.loadAsOf(entry, snapshot), snapshot);
    }
    TableState found = null;
    boolean listed = false;
    for (Iterator<TableState> states = states().iterator(); states.hasNext(); ) {
      TableState state = states.next();
      Snapshot snapshot = state.table().snapshot(snapshotId);
      if (snapshot != null) {
        listed = true;
        found =
            isWhole(state, snapshot)
                ? new TableState(state.commit(), state.table(), snapshot)
                : found;
      } else if (found != null) {
        break;
      }
    }
    if (found == null && (listed || commits().anyMatch(commit -> !horizon.retains(commit)))) {
      throw SqlState.VACUUMED.error(
          "The table %s has no snapshot %d left on %s, whose older data has been vacuumed."
              + " table_history('%s') lists those that remain.",
          entry.displayName(), snapshotId, revision, entry.displayName());
    }
    if (found == null) {
      throw unknown(snapshotId);
    }
    return found;
  }

  private AnabranchException unknown(long snapshotId) {
    return SqlState.UNKNOWN_OBJECT.error(
        "The table %s has no snapshot %d on %s. table_history('%s') lists them.",
        entry.displayName(), snapshotId, revision, entry.displayName());
  }

  /** Each snapshot with the commit that brought it, oldest first. */
  List<TableState> snapshots() {
    if (revision.attached() != null) {
      VersionedTable table = workspace.load(revision, entry);
      return table.operations().current().snapshots().stream()
          .map(snapshot -> new TableState(null, table, snapshot))
          .toList();
    }
    Map<Long, TableState> byId = new HashMap<>();
    states()
        .forEach(
            state -> {
              for (Snapshot snapshot : state.table().snapshots()) {
                if (isWhole(state, snapshot)) {
                  byId.put(
                      snapshot.snapshotId(),
                      new TableState(state.commit(), state.table(), snapshot));
                }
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
    return workspace.load(revision, entry).currentSnapshot();
  }

  /** A metadata file goes on listing older snapshots after a vacuum has taken their files. */
  private boolean isWhole(TableState state, Snapshot snapshot) {
    return snapshot.equals(state.snapshot()) || horizon.covers(OwnFiles.beganOf(snapshot));
  }

  /** The table in the transaction, and then at each retained commit back to its creation. */
  private Stream<TableState> states() {
    return Stream.concat(
        Stream.of(stateAt(revision.commit(), entry)),
        commits()
            .filter(horizon::retains)
            .map(commit -> stateAt(commit, entryAt(commit).orElseThrow())));
  }

  private Stream<Commit> commits() {
    return workspace
        .history()
        .firstParents(revision.commit())
        .takeWhile(commit -> entryAt(commit).isPresent());
  }

  private Optional<TableEntry> entryAt(Commit commit) {
    return workspace.versions().stateOf(commit).sameTable(entry);
  }

  private TableState stateAt(Commit commit, TableEntry old) {
    VersionedTable table = workspace.warehouse().tables().load(old);
    return new TableState(commit, table, table.currentSnapshot());
  }
}
