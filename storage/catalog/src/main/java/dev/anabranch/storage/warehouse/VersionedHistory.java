package dev.anabranch.storage.warehouse;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.access.CatalogView;
import dev.anabranch.storage.access.TableHistory;
import dev.anabranch.storage.access.TableState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.WarehouseFiles;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.Horizon;
import dev.anabranch.storage.version.VersionStore;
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
final class VersionedHistory implements TableHistory {
  private final VersionStore versions;
  private final CatalogView catalog;
  private final Commit head;
  private final TableEntry entry;
  private final Horizon horizon;

  VersionedHistory(VersionStore versions, CatalogView catalog, Commit head, TableEntry entry) {
    this.versions = versions;
    this.catalog = catalog;
    this.head = head;
    this.entry = entry;
    this.horizon = versions.horizon();
  }

  @Override
  public TableState find(long snapshotId) {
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
          entry.displayName(), snapshotId, catalog, entry.displayName());
    }
    if (found == null) {
      throw TableHistory.unknownSnapshot(entry, snapshotId, catalog);
    }
    return found;
  }

  /** Each snapshot with the commit that brought it. */
  @Override
  public List<TableState> snapshots() {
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

  @Override
  public @Nullable Snapshot current() {
    return catalog.load(entry).currentSnapshot();
  }

  /** A metadata file goes on listing older snapshots after a vacuum has taken their files. */
  private boolean isWhole(TableState state, Snapshot snapshot) {
    return snapshot.equals(state.snapshot()) || horizon.covers(WarehouseFiles.beganOf(snapshot));
  }

  /** The table in the transaction, and then at each retained commit back to its creation. */
  private Stream<TableState> states() {
    return Stream.concat(
        Stream.of(stateAt(head, entry)),
        commits()
            .filter(horizon::retains)
            .map(commit -> stateAt(commit, entryAt(commit).orElseThrow())));
  }

  private Stream<Commit> commits() {
    return new History(versions)
        .firstParents(head)
        .takeWhile(commit -> entryAt(commit).isPresent());
  }

  private Optional<TableEntry> entryAt(Commit commit) {
    return versions.stateOf(commit).sameTable(entry);
  }

  private TableState stateAt(Commit commit, TableEntry old) {
    VersionedTable table = catalog.load(old);
    return new TableState(commit, table, table.currentSnapshot());
  }
}
