package dev.anabranch.database.merge.side;

import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.merge.table.ColumnHistory;
import dev.anabranch.database.merge.table.MergeHistory;
import dev.anabranch.database.merge.table.RowHistory;
import dev.anabranch.database.merge.table.RowHistory.Repeat;
import dev.anabranch.database.merge.table.WriteSet;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.delta.TableDelta;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.VersionStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Builds a table's {@link RowHistory} from the commits of both sides. A table with no key needs it,
 * because its rows alone cannot tell new data from a second load of the same data.
 */
public final class SideHistories {
  private final SideHistory ours;
  private final SideHistory theirs;
  private final History.Divergence divergence;
  private final MergeContext context;
  private final VersionStore versions;

  private SideHistories(
      SideHistory ours, SideHistory theirs, History.Divergence divergence, MergeContext context) {
    this.divergence = divergence;
    this.ours = ours;
    this.theirs = theirs;
    this.context = context;
    this.versions = context.versions();
  }

  public static SideHistories between(History.Divergence divergence, MergeContext context) {
    return new SideHistories(
        SideHistory.since(divergence.bases(), divergence.leftOnly(), context),
        SideHistory.since(divergence.bases(), divergence.rightOnly(), context),
        divergence,
        context);
  }

  /**
   * For a cherry-pick or a revert. The target is on the left of the divergence, and the base on the
   * right.
   */
  public static SideHistories ofReplay(
      History.Divergence divergence, NetCommits replayed, MergeContext context) {
    VersionStore versions = context.versions();
    return new SideHistories(
        SideHistory.beyond(
            NetCommits.of(divergence.rightOnly(), versions),
            NetCommits.of(divergence.leftOnly(), versions),
            context),
        SideHistory.beyond(NetCommits.of(List.of(), versions), replayed, context),
        divergence,
        context);
  }

  public SideHistory ours() {
    return ours;
  }

  public SideHistory theirs() {
    return theirs;
  }

  /** Whether a merge that only one side has found these two tables to be one. */
  public boolean joined(TableEntry one, TableEntry other) {
    List<TableChange> both = joining(one, other);
    return Stream.concat(divergence.leftOnly().stream(), divergence.rightOnly().stream())
        .anyMatch(commit -> commit.changes().containsAll(both));
  }

  /** What such a merge records. */
  public static List<TableChange> joining(TableEntry one, TableEntry other) {
    return Stream.of(one, other)
        .map(table -> TableChange.of(table.id(), TableChange.Kind.JOIN))
        .toList();
  }

  /** Whether both sides applied, or both undid, a commit that may have changed the table. */
  public boolean shareChangesTo(TableEntry table) {
    return ours.rolledBack(table)
        || theirs.rolledBack(table)
        || theirs.effects().applied().keySet().stream()
            .anyMatch(
                commit -> isShared(commit) && !SideHistory.changesTo(table, commit).isEmpty());
  }

  public MergeHistory lazilyOf(TableEntry table) {
    return new MergeHistory(() -> of(table), () -> columnsOf(table));
  }

  private ColumnHistory columnsOf(TableEntry table) {
    Map<Integer, List<Commit>> ourOwn = computing(table, ours.effects());
    Map<Integer, List<ColumnHistory.Writes>> computed = new HashMap<>();
    computing(table, theirs.effects())
        .forEach(
            (column, theirOwn) -> {
              List<Commit> others = ourOwn.get(column);
              if (others != null) {
                computed.put(
                    column,
                    List.of(
                        () -> SideHistory.writesOf(others, table, context),
                        () -> SideHistory.writesOf(theirOwn, table, context)));
              }
            });
    List<Commit> shared =
        theirs.effects().applied().keySet().stream().filter(this::isShared).toList();
    if (ours.rolledBack(table) || theirs.rolledBack(table)) {
      // The table may have been taken from the other side, with any of its changes.
      return new ColumnHistory(computed, Optional::empty);
    }
    return new ColumnHistory(
        computed, shared.isEmpty() ? null : () -> SideHistory.writesOf(shared, table, context));
  }

  /** Whether both sides applied the commit, or both undid it. */
  private boolean isShared(Commit commit) {
    return theirs.effects().timesApplied(commit) * ours.effects().timesApplied(commit) > 0;
  }

  /** By field id, the commits of only this side that computed a column from its own value. */
  private Map<Integer, List<Commit>> computing(TableEntry table, NetCommits side) {
    Map<Integer, List<Commit>> commits = new HashMap<>();
    for (Commit commit : side.applied().keySet()) {
      for (TableChange change : commit.changes()) {
        List<Integer> columns = change.computed();
        if (columns != null
            && change.table().equals(table.id())
            && side.timesApplied(commit) != 0
            && !isShared(commit)) {
          columns.forEach(
              column -> commits.computeIfAbsent(column, first -> new ArrayList<>()).add(commit));
        }
      }
    }
    return commits;
  }

  public RowHistory of(TableEntry table) {
    boolean mayShareRows =
        ours.rolledBack(table)
            || theirs.rolledBack(table)
            || (ours.mayHoldRemovedRows(table) && theirs.mayHoldRemovedRows(table));
    return new RowHistory(ours.of(table), theirs.of(table), repeats(table), mayShareRows);
  }

  /**
   * The commits whose rows would arrive twice: both sides applied them, or both undid them, and
   * doing so adds rows to the table.
   */
  public List<Repeat> repeats(TableEntry table) {
    NetCommits arriving = theirs.effects();
    return arriving.applied().keySet().stream()
        .filter(this::isShared)
        .flatMap(commit -> repeat(commit, table, arriving.timesApplied(commit) < 0).stream())
        .toList();
  }

  private Optional<Repeat> repeat(Commit commit, TableEntry table, boolean undone) {
    Commit parent = versions.commitOf(commit.parents().get(0));
    Optional<TableEntry> old = versions.stateOf(parent).sameTable(table);
    Optional<TableEntry> now = versions.stateOf(commit).sameTable(table);
    // A table that the commit creates or drops is merged as a whole, so no row is duplicated.
    if (old.isEmpty() || now.isEmpty() || old.get().handle().equals(now.get().handle())) {
      return Optional.empty();
    }
    String name = commit.hash().abbreviated();
    if (!versions.horizon().retainsWritesOf(commit)) {
      // Its files have been vacuumed, so go by the kinds of change that the commit recorded.
      List<TableChange> changes = SideHistory.changesTo(table, commit);
      return changes.isEmpty() || changes.stream().anyMatch(change -> mayAdd(change, undone))
          ? Optional.of(new Repeat(name, null))
          : Optional.empty();
    }
    VersionedTable before = context.tables().load(old.get());
    VersionedTable after = context.tables().load(now.get());
    WriteSet writes = WriteSet.of(commit, before, after, versions.horizon());
    return writes
            .rows(
                List.of(undone ? TableDelta::removed : TableDelta::added),
                after.schema().columns(),
                context)
            .isEmpty()
        ? Optional.empty()
        : Optional.of(new Repeat(name, undone ? null : writes));
  }

  static boolean mayAdd(TableChange change, boolean undone) {
    return switch (change.kind()) {
      case DEFINE, COMPUTE, REWRITE, REPLAY, JOIN -> false;
      case APPEND -> !undone;
      case TRUNCATE -> undone;
      case CHANGE, OVERWRITE, RESTORE -> true;
    };
  }
}
