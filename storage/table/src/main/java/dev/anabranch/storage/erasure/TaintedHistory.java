package dev.anabranch.storage.erasure;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.fileio.WarehouseFiles;
import dev.anabranch.storage.iceberg.Flush;
import dev.anabranch.storage.lineage.TableLineage;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.TableHandle;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/**
 * The commits that a transfer brings, and which of them may hold rows that the target has erased
 * from one table. That follows from what each state was built on, and no row is read.
 *
 * <pre>
 *      C---D     the source wrote C on B's first files: tainted, and so is D
 *     /   /
 *  --B---E---F   the target has stored B anew, and wrote E on those files: clean, and so is F
 * </pre>
 */
final class TaintedHistory {
  /** How far back it follows commits that the target has, but cannot read. */
  private static final int MOST_EXPIRED_COMMITS = 1000;

  /** What is known of a commit without its parents. */
  enum Kind {
    /** The target reads it. */
    HELD,
    /** It has expired in the target, which wrote its table after the erasure. */
    CLEAN,
    /** It has expired in the target, and may be older than the erasure. */
    UNKNOWN,
    /** Nothing. */
    DERIVED
  }

  /** A commit. */
  static final class Step {
    final Commit commit;
    final Kind kind;
    final List<Step> parents = new ArrayList<>();

    /** Usually one. In the middle of a swap, a commit has the table twice. */
    List<TableEntry> tables = List.of();

    boolean tainted;

    /** Whether it may have taken rows from a tainted commit that is not its parent. */
    boolean replays;

    /** Whether the way from its parents to it may show erased rows. */
    boolean touchesTaint;

    Step(Commit commit, Kind kind) {
      this.commit = commit;
      this.kind = kind;
    }

    Set<TableHandle> handles() {
      return tables.stream().map(TableEntry::handle).collect(toSet());
    }
  }

  private final ErasedTable erased;
  private final Ends ends;
  private final Set<String> ids;
  private final Map<Hash, Step> byHash = new HashMap<>();
  private final List<Step> steps = new ArrayList<>();
  private final Map<TableHandle, Boolean> taint = new HashMap<>();
  private final Set<TableHandle> held = new HashSet<>();
  private final Map<TableHandle, List<Commit>> holders = new HashMap<>();
  private final Map<TableHandle, Boolean> readable = new HashMap<>();

  TaintedHistory(ErasedTable erased, Ends ends, Collection<Commit> arriving) {
    this.erased = erased;
    this.ends = ends;
    this.ids = new HashSet<>(erased.ids());
    collect(arriving);
    findTables();
    for (Step step : steps) {
      step.tables.forEach(
          entry ->
              holders.computeIfAbsent(entry.handle(), first -> new ArrayList<>()).add(step.commit));
      if (step.kind == Kind.HELD) {
        step.tables.forEach(this::hold);
      }
    }
    steps.forEach(this::classify);
  }

  private void hold(TableEntry entry) {
    held.add(entry.handle());
    taint.put(entry.handle(), Ends.purgeOf(entry, ends.target()).isPresent());
  }

  private void collect(Collection<Commit> arriving) {
    TreeSet<Commit> frontier = new TreeSet<>(History.BY_GENERATION);
    arriving.forEach(commit -> frontier.add(ends.commitOf(commit.hash())));
    int expired = 0;
    while (!frontier.isEmpty()) {
      Cancellation.current().check();
      Commit commit = requireNonNull(frontier.pollLast());
      Step step =
          new Step(
              commit,
              ends.missing().test(commit.hash()) ? Kind.DERIVED : kindOf(commit, expired++));
      byHash.put(commit.hash(), step);
      steps.add(step);
      if (step.kind == Kind.DERIVED) {
        commit.parents().forEach(parent -> frontier.add(ends.commitOf(parent)));
      }
    }
    Collections.reverse(steps);
    steps.stream()
        .filter(step -> step.kind == Kind.DERIVED)
        .forEach(step -> step.commit.parents().forEach(parent -> step.parents.add(stepOf(parent))));
  }

  private Kind kindOf(Commit known, int visited) {
    if (ends.targetRetains(known)) {
      return Kind.HELD;
    }
    if (known.parents().isEmpty() || (known.began() > erased.number() && writesAnew(known))) {
      return Kind.CLEAN;
    }
    boolean isLater =
        known.began() == Commit.RECEIVED
            ? Micros.of(known.time()) > erased.time()
            : known.began() > erased.number();
    return isLater && visited < MOST_EXPIRED_COMMITS ? Kind.DERIVED : Kind.UNKNOWN;
  }

  /** Whether a commit of the target gave the table a state that no earlier commit can have had. */
  private boolean writesAnew(Commit commit) {
    return commit.parents().stream()
        .allMatch(
            parent ->
                TableLineage.pairs(ends.stateOf(parent), ends.stateOf(commit.hash())).stream()
                    .anyMatch(
                        pair ->
                            pair.after() instanceof TableEntry after
                                && ids.contains(after.id())
                                && !(pair.before() instanceof TableEntry before
                                    && before.handle().equals(after.handle()))
                                && Ends.wrote(ends.target(), MetadataPointer.pathOf(after))
                                && WarehouseFiles.beganOf(MetadataPointer.pathOf(after)).orElse(-1)
                                    >= erased.began()));
  }

  /** The table is known by its ids, and any that takes one of its names may have taken its rows. */
  private void findTables() {
    Map<Step, List<TableLineage.Pair>> changes = new HashMap<>();
    for (Step step : steps) {
      CatalogState state = ends.stateOf(step.commit.hash());
      changes.put(
          step,
          step.parents.isEmpty()
              ? state.entries(TableEntry.class).stream()
                  .map(table -> new TableLineage.Pair(null, table))
                  .toList()
              : TableLineage.pairs(ends.stateOf(step.parents.get(0).commit.hash()), state));
    }
    Set<String> names = new HashSet<>();
    for (int known = -1; known < ids.size() + names.size(); ) {
      known = ids.size() + names.size();
      for (Step step : steps) {
        List<TableEntry> tables =
            new ArrayList<>(step.parents.isEmpty() ? List.of() : step.parents.get(0).tables);
        for (TableLineage.Pair pair : requireNonNull(changes.get(step))) {
          tables.removeIf(
              table ->
                  pair.before() instanceof TableEntry before && before.id().equals(table.id()));
          if (pair.after() instanceof TableEntry after) {
            boolean takesName =
                !(pair.before() instanceof TableEntry old
                    && old.id().equals(after.id())
                    && old.key().equals(after.key()));
            if (ids.contains(after.id())
                || (step.kind != Kind.HELD && takesName && names.contains(after.key()))) {
              ids.add(after.id());
              names.add(after.key());
              tables.add(after);
            }
          }
        }
        step.tables = tables;
      }
    }
  }

  private void classify(Step step) {
    boolean inherits =
        step.kind == Kind.UNKNOWN
            || step.parents.stream()
                .anyMatch(parent -> parent.tainted && !buildsOnOurs(step, parent));
    step.replays = step.kind == Kind.DERIVED && replays(step);
    step.touchesTaint = inherits || step.replays;
    step.tainted = step.tables.isEmpty() && inherits;
    for (TableEntry entry : step.tables) {
      step.tainted |= taint.computeIfAbsent(entry.handle(), first -> step.touchesTaint);
    }
  }

  private boolean replays(Step step) {
    Commit commit = step.commit;
    List<TableChange> changes =
        commit.changes().stream().filter(change -> ids.contains(change.table())).toList();
    boolean comesBack =
        step.parents.stream().allMatch(parent -> parent.tables.isEmpty())
            && step.tables.stream().anyMatch(table -> erased.ids().contains(table.id()));
    return comesBack
        || changes.stream().anyMatch(change -> change.kind() == TableChange.Kind.RESTORE)
        || (step.parents.stream().noneMatch(parent -> parent.handles().equals(step.handles()))
            && commit
                .picked()
                .or(commit::reverted)
                .filter(original -> !isClean(original))
                .isPresent());
  }

  /** Whether the table is known to be clean before a commit, and after it. */
  private boolean isClean(Hash hash) {
    Step step = byHash.get(hash);
    return Optional.ofNullable(step)
        .map(known -> known.commit)
        .or(() -> ends.target().versions().findCommit(hash.hex()))
        .filter(
            commit ->
                isCleanAt(commit)
                    && commit.parents().stream().map(ends::commitOf).allMatch(this::isCleanAt))
        .isPresent();
  }

  private boolean isCleanAt(Commit commit) {
    Step step = byHash.get(commit.hash());
    // A cherry-pick's original may have a higher generation, and so be unclassified as yet.
    return step != null
        ? step.tables.stream().noneMatch(entry -> taint.getOrDefault(entry.handle(), true))
        : ends.targetRetains(commit)
            && ends.stateOf(commit.hash()).entries(TableEntry.class).stream()
                .filter(entry -> ids.contains(entry.id()))
                .allMatch(entry -> Ends.purgeOf(entry, ends.target()).isEmpty());
  }

  /** Whether the commit's writer had the parent's table in the target's own, purged form. */
  boolean buildsOnOurs(Step step, Step parent) {
    return parent.tables.stream().allMatch(entry -> held.contains(entry.handle()))
        && buildsOn(step, parent, ends.target());
  }

  /** Whether it had the table in the form in which this warehouse has purged it. */
  boolean buildsOn(Step step, Step parent, Warehouse holder) {
    if (step.tables.size() != 1 || parent.tables.size() != 1) {
      return false;
    }
    TableEntry entry = step.tables.get(0);
    Flush note = holder.tables().flushOf(parent.tables.get(0));
    if (note == null || entry.handle().equals(parent.tables.get(0).handle())) {
      return false;
    }
    if (note.path().equals(MetadataPointer.pathOf(entry))) {
      return true;
    }
    if (!isReadable(entry)) {
      return false;
    }
    TableMetadata metadata = ends.source().tables().load(entry).operations().current();
    Snapshot purged = holder.tables().load(parent.tables.get(0), note).currentSnapshot();
    return metadata.previousFiles().stream().anyMatch(file -> file.file().endsWith(note.path()))
        || (purged != null
            && metadata.snapshots().stream()
                .anyMatch(one -> purged.manifestListLocation().equals(one.manifestListLocation())));
  }

  /** Whether the source can read the state. */
  boolean isReadable(TableEntry entry) {
    return readable.computeIfAbsent(
        entry.handle(),
        handle ->
            holders.getOrDefault(handle, List.of()).stream().anyMatch(ends::sourceRetains)
                && ends.isConfined().test(entry));
  }

  /** Whether the source's form of the state may hold erased rows. */
  boolean isTainted(TableEntry entry) {
    return taint.getOrDefault(entry.handle(), false);
  }

  /** Whether the state is in a commit which the transfer builds on. */
  boolean isHeld(TableEntry entry) {
    return held.contains(entry.handle());
  }

  Step stepOf(Hash commit) {
    return requireNonNull(byHash.get(commit));
  }

  /** Parents first. */
  List<Step> steps() {
    return steps;
  }

  Set<String> ids() {
    return ids;
  }
}
