package dev.anabranch.database.merge.side;

import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.merge.table.RowHistory;
import dev.anabranch.database.merge.table.WriteSet;
import dev.anabranch.database.range.TableRange;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.lineage.TableLineage;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.version.VersionStore;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The overwrites and upserts in one side's commits since the base. One that was reverted does not
 * count, and neither does its revert.
 */
public final class SideHistory {
  /** Past this many, reading each commit would cost more than a conflict does. */
  private static final int MOST_REMOVALS = 1000;

  private final NetCommits effects;
  private final List<Commit> inEffect;
  private final List<Commit> lacking;
  private final @Nullable Commit lastMerge;
  private final NetCommits sinceLastMerge;
  private final MergeContext context;
  private final VersionStore versions;

  /**
   * Takes the side's commits, already reduced to their net effect.
   *
   * @param inEffect the original commits that are applied on this side and not in the base
   * @param lacking those that are applied in the base and not on this side
   * @param lastMerge the commit in which this side merged the base in, if it did
   */
  private SideHistory(
      NetCommits effects,
      Stream<Commit> inEffect,
      Stream<Commit> lacking,
      @Nullable Commit lastMerge,
      NetCommits sinceLastMerge,
      MergeContext context) {
    this.effects = effects;
    this.inEffect = inEffect.sorted(Comparator.comparingLong(Commit::generation)).toList();
    this.lacking = lacking.toList();
    this.lastMerge = lastMerge;
    this.sinceLastMerge = sinceLastMerge;
    this.context = context;
    this.versions = context.versions();
  }

  /**
   * One side of a branch merge. {@code commits} are those that only this side has, newest first.
   */
  static SideHistory since(List<Commit> bases, List<Commit> commits, MergeContext context) {
    VersionStore versions = context.versions();
    Commit lastMerge = null;
    Set<Hash> earlier = new HashSet<>();
    for (Commit commit : commits) {
      if (lastMerge == null
          && bases.size() == 1
          && commit.parents().indexOf(bases.get(0).hash()) == 1
          && versions.horizon().retains(commit)) {
        lastMerge = commit;
        earlier.add(commit.hash());
      }
      if (earlier.contains(commit.hash())) {
        earlier.addAll(commit.parents());
      }
    }
    NetCommits all = NetCommits.of(commits, versions);
    NetCommits later =
        lastMerge == null
            ? all
            : NetCommits.of(
                commits.stream().filter(c -> !earlier.contains(c.hash())).toList(), versions);
    return new SideHistory(
        all,
        all.applied().keySet().stream().filter(c -> all.timesApplied(c) > 0),
        all.applied().keySet().stream().filter(c -> all.timesApplied(c) < 0),
        lastMerge,
        later,
        context);
  }

  /**
   * One side of a cherry-pick or a revert. Commits that the base also has are left out: the side
   * may have got them by earlier cherry-picks.
   */
  static SideHistory beyond(NetCommits base, NetCommits side, MergeContext context) {
    Stream<Commit> inEffect =
        side.applied().keySet().stream()
            .filter(commit -> side.timesApplied(commit) > Math.max(0, base.timesApplied(commit)));
    Stream<Commit> lacking =
        Stream.concat(base.applied().keySet().stream(), side.applied().keySet().stream())
            .filter(commit -> side.timesApplied(commit) < base.timesApplied(commit));
    return new SideHistory(side, inEffect, lacking, null, side, context);
  }

  NetCommits effects() {
    return effects;
  }

  static List<TableChange> changesTo(TableEntry table, Commit commit) {
    return commit.changes().stream().filter(change -> change.table().equals(table.id())).toList();
  }

  /** Whether it took the table from another commit, which may be one of the other side's. */
  boolean rolledBack(TableEntry table) {
    return inEffect.stream()
        .flatMap(commit -> changesTo(table, commit).stream())
        .anyMatch(change -> change.kind() == TableChange.Kind.RESTORE);
  }

  /** Whether it undid, or never had, a commit by which the base lost rows. */
  boolean mayHoldRemovedRows(TableEntry table) {
    return lacking.stream()
        .flatMap(commit -> changesTo(table, commit).stream())
        .anyMatch(change -> SideHistories.mayAdd(change, true));
  }

  /** Whether all that it did was to undo commits, or to lack them. */
  public boolean onlyUndoes() {
    return inEffect.isEmpty();
  }

  /**
   * The table as the commit that created it left it; empty if that is not this side's, or is
   * vacuumed.
   */
  public Optional<TableEntry> firstVersion(TableEntry table) {
    for (Commit commit : inEffect) {
      CatalogState parent = versions.stateOf(versions.commitOf(commit.parents().get(0)));
      for (TableLineage.Pair pair : TableLineage.pairs(parent, versions.stateOf(commit))) {
        if (pair.after() instanceof TableEntry made && made.id().equals(table.id())) {
          boolean isNew = !(pair.before() instanceof TableEntry old && old.id().equals(table.id()));
          return Optional.of(made).filter(first -> isNew && versions.horizon().retains(commit));
        }
      }
    }
    return Optional.empty();
  }

  /** The columns of the table that its commits computed from their own values. */
  public Set<Integer> computed(TableEntry table) {
    return effects.applied().keySet().stream()
        .filter(commit -> effects.timesApplied(commit) != 0)
        .flatMap(commit -> changesTo(table, commit).stream())
        .flatMap(change -> Stream.ofNullable(change.computed()).flatMap(List::stream))
        .collect(Collectors.toSet());
  }

  private Optional<List<WriteSet>> removals(TableEntry table) {
    List<WriteSet> all = new ArrayList<>();
    for (Commit commit :
        Stream.concat(effects.applied().keySet().stream(), lacking.stream()).distinct().toList()) {
      int times = effects.timesApplied(commit);
      if ((times != 0 || lacking.contains(commit))
          && changesTo(table, commit).stream()
              .anyMatch(change -> SideHistories.mayAdd(change, true))) {
        Optional<WriteSet> writes = writesOf(List.of(commit), table, context);
        if (writes.isEmpty() || all.size() == MOST_REMOVALS) {
          return Optional.empty();
        }
        all.add(times > 0 ? writes.get() : writes.get().undone());
      }
    }
    return Optional.of(all);
  }

  public RowHistory.Side of(TableEntry table) {
    List<TableRange> earlier =
        overwritten(table, commit -> sinceLastMerge.timesApplied(commit) <= 0);
    Optional<TableEntry> merged =
        lastMerge == null || earlier.isEmpty()
            ? Optional.empty()
            : versions.stateOf(lastMerge).sameTable(table);
    if (merged.isEmpty()) {
      return new RowHistory.Side(
          overwritten(table, commit -> true), null, upserts(table), () -> removals(table));
    }
    return new RowHistory.Side(
        overwritten(table, commit -> sinceLastMerge.timesApplied(commit) > 0),
        new RowHistory.Earlier(earlier, () -> context.tables().load(merged.get())),
        upserts(table),
        () -> removals(table));
  }

  private List<TableRange> overwritten(TableEntry table, Predicate<Commit> wanted) {
    return inEffect.stream()
        .filter(wanted)
        .flatMap(commit -> changesTo(table, commit).stream())
        .filter(
            change ->
                change.kind() == TableChange.Kind.OVERWRITE
                    || change.kind() == TableChange.Kind.TRUNCATE)
        .map(versions::withPredicate)
        .map(TableRange::of)
        .distinct()
        .toList();
  }

  /**
   * Consecutive {@code MERGE INTO} statements combined into one change, and the commit of the last.
   */
  private record Upsert(TableChange change, Commit commit) {}

  private RowHistory.Upserts upserts(TableEntry table) {
    Set<List<Integer>> keys = new LinkedHashSet<>();
    Deque<Upsert> runs = new ArrayDeque<>();
    boolean retained = true;
    for (Commit commit : inEffect) {
      for (TableChange change : changesTo(table, commit)) {
        if (change.matchedOn() != null) {
          keys.add(change.matchedOn());
          retained &= versions.horizon().retainsWritesOf(commit);
          Optional<TableChange> both =
              Optional.ofNullable(runs.peekLast()).flatMap(run -> run.change().followedBy(change));
          both.ifPresent(joined -> runs.removeLast());
          runs.add(new Upsert(both.orElse(change), commit));
        }
      }
    }
    return new RowHistory.Upserts(
        keys, retained ? () -> writesOf(runs, table) : Optional::empty, onlyUpserted(table));
  }

  /**
   * Partition spec ids differ between branches, so each run is read through the table as of its own
   * commit.
   */
  private Optional<WriteSet> writesOf(Collection<Upsert> runs, TableEntry table) {
    List<WriteSet.Span> spans = new ArrayList<>();
    for (Upsert run : runs) {
      Optional<TableEntry> then = versions.stateOf(run.commit()).sameTable(table);
      if (then.isEmpty()) {
        return Optional.empty();
      }
      spans.add(WriteSet.Span.of(run.change(), context.tables().load(then.get())));
    }
    return Optional.of(new WriteSet(spans));
  }

  private boolean onlyUpserted(TableEntry table) {
    for (Commit commit : effects.applied().keySet()) {
      int times = effects.timesApplied(commit);
      for (TableChange change : changesTo(table, commit)) {
        if (times != 0
            && SideHistories.mayAdd(change, times < 0)
            && (times < 0 || change.matchedOn() == null)) {
          return false;
        }
      }
    }
    return true;
  }

  /** Empty if what one of the commits wrote has been vacuumed. */
  static Optional<WriteSet> writesOf(List<Commit> commits, TableEntry table, MergeContext context) {
    VersionStore versions = context.versions();
    List<WriteSet.Span> spans = new ArrayList<>();
    for (Commit commit : commits) {
      Optional<TableEntry> old =
          versions.stateOf(versions.commitOf(commit.parents().get(0))).sameTable(table);
      Optional<TableEntry> now = versions.stateOf(commit).sameTable(table);
      if (old.isPresent() && now.isPresent() && !old.equals(now)) {
        if (!versions.horizon().retainsWritesOf(commit)) {
          return Optional.empty();
        }
        Tables tables = context.tables();
        spans.addAll(
            WriteSet.of(commit, tables.load(old.get()), tables.load(now.get()), versions.horizon())
                .spans());
      }
    }
    return Optional.of(new WriteSet(spans));
  }
}
