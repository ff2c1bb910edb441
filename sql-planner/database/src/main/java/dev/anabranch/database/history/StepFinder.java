package dev.anabranch.database.history;

import static java.util.Objects.requireNonNull;

import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.history.trail.Fork;
import dev.anabranch.database.history.trail.Point;
import dev.anabranch.database.history.trail.Route;
import dev.anabranch.database.history.trail.Trail;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.TableHandle;
import dev.anabranch.storage.version.VersionStore;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Turns trails into steps. Where versions have been vacuumed, one step leads from the last readable
 * version before them, or from no table, to the first one after.
 */
final class StepFinder {
  /**
   * The steps along a route, oldest first.
   *
   * @param start the version before the first; null if there is none, or it is not {@code whole}
   * @param end the version after the last
   * @param whole false if the version with which the route begins has been vacuumed
   */
  record Line(
      List<HistoryStep> steps,
      @Nullable RowsVersion start,
      @Nullable RowsVersion end,
      boolean whole) {}

  private final MergeContext context;
  private final VersionStore versions;
  private final Tables tables;
  private final Reservation memory;
  private final Map<String, Set<TableHandle>> keptByKey = new HashMap<>();
  private @Nullable List<Commit> kept;

  /** {@code memory} grows with each step. */
  StepFinder(MergeContext context, Reservation memory) {
    this.context = context;
    this.versions = context.versions();
    this.tables = context.tables();
    this.memory = memory;
  }

  /** Shows the columns of the newest version. */
  Line along(Point head, String key, Route route) {
    versions.horizon().requireRetained(head.commit());
    List<Trail.Edit> edits = trail(head, key, route);
    return line(edits, null, readable(edits));
  }

  /**
   * The steps that led to the source of a step's merge, along a route from that merge. Null if the
   * source's version has been vacuumed.
   */
  @Nullable Line ofSource(HistoryStep merge, Route route) {
    Fork fork = requireNonNull(merge.fork());
    RowsVersion result = requireNonNull(merge.after());
    Point head = Point.of(versions.commitOf(fork.merge()), versions);
    List<Trail.Edit> edits = trail(head, result.entry().key(), route);
    Predicate<TableEntry> readable = readable(edits);
    if (edits.size() > 1 && fork.merge().equals(edits.get(0).by().commit())) {
      edits = edits.subList(1, edits.size());
    }
    TableEntry source = edits.get(0).table();
    if (source == null) {
      return new Line(List.of(), null, null, true);
    }
    return edits.get(0).effect() != Trail.Effect.LOST && readable.test(source)
        ? line(edits, result, readable)
        : null;
  }

  /** The steps of the table that a step swapped in, from its creation through that commit. */
  Line beforeSwap(HistoryStep swap) {
    RowsVersion result = requireNonNull(swap.after());
    Point head = Point.of(versions.commitOf(requireNonNull(swap.by().commit())), versions);
    List<Trail.Edit> edits =
        Trail.beforeSwap(
            head,
            result.entry().key(),
            requireNonNull(swap.swappedFrom()),
            floor(),
            versions,
            memory);
    Predicate<TableEntry> readable = readable(edits);
    return line(
        edits,
        result,
        table -> table.handle().equals(result.entry().handle()) || readable.test(table));
  }

  /** Tells the user that this step stands for commits that cannot be told apart any more. */
  HistoryStep warned(HistoryStep step) {
    if (step.by().isVacuumed()) {
      context.warn(
          "Some of the table's history has been vacuumed. Rows that stand for it have no commitHash.");
    }
    return step;
  }

  private List<Trail.Edit> trail(Point head, String key, Route route) {
    return Trail.of(head, key, route, route.hasEnd() ? 0 : floor(), versions, memory);
  }

  /** The generation of the oldest commit that vacuums have kept; 0 if none has run. */
  private long floor() {
    return kept().stream().mapToLong(Commit::generation).min().orElse(0);
  }

  /** The commits from before the horizon that vacuums have kept, such as those with a tag. */
  private List<Commit> kept() {
    if (kept == null) {
      kept =
          versions.horizon().kept().toMap().keySet().stream()
              .map(Hash::new)
              .map(versions::commitOf)
              .toList();
    }
    return kept;
  }

  private Set<TableHandle> keptAs(String key) {
    return kept().stream()
        .flatMap(commit -> versions.stateOf(commit).entry(key).stream())
        .filter(TableEntry.class::isInstance)
        .map(entry -> ((TableEntry) entry).handle())
        .collect(Collectors.toSet());
  }

  /** A version can be read if any commit that has its files is retained. */
  private Predicate<TableEntry> readable(List<Trail.Edit> edits) {
    if (edits.stream().allMatch(edit -> edit.retained() || edit.table() == null)) {
      return table -> true;
    }
    Set<TableHandle> handles = new HashSet<>();
    for (Trail.Edit edit : edits) {
      if (edit.retained() && edit.table() != null) {
        handles.add(edit.table().handle());
      }
    }
    return table ->
        handles.contains(table.handle())
            || keptByKey.computeIfAbsent(table.key(), this::keptAs).contains(table.handle());
  }

  private Line line(
      List<Trail.Edit> edits, @Nullable RowsVersion later, Predicate<TableEntry> readable) {
    TableEntry newest = edits.get(0).table();
    RowsVersion end = newest == null ? null : version(newest, later);
    List<HistoryStep> steps = new ArrayList<>();
    List<Trail.Edit> writers = new ArrayList<>();
    RowsVersion after = end;
    boolean whole = true;
    for (int i = 1; i < edits.size(); i++) {
      context.evaluation().cancellation().check();
      Trail.Edit edit = edits.get(i - 1);
      // A drop that a rebuild follows is part of that rebuild.
      if (edit.effect() == Trail.Effect.ROWS && (edit.table() != null || i == 1)) {
        writers.add(edit);
      }
      TableEntry table = edits.get(i).table();
      whole = table == null || (edits.get(i).effect() != Trail.Effect.LOST && readable.test(table));
      if ((table == null || !whole) && i < edits.size() - 1) {
        continue;
      }
      RowsVersion before = table == null || !whole ? null : version(table, after);
      if ((before != null || after != null) && (!writers.isEmpty() || !whole)) {
        Trail.Edit last = writers.isEmpty() ? edits.get(i) : writers.get(0);
        HistoryStep step =
            new HistoryStep(
                last.by(), before, after, after == null ? null : last.fork(), last.swappedFrom());
        steps.add(whole && writers.size() == 1 ? step : warned(step.vacuumed()));
      }
      writers.clear();
      after = before;
    }
    Collections.reverse(steps);
    return new Line(steps, after, end, whole);
  }

  private RowsVersion version(TableEntry entry, @Nullable RowsVersion later) {
    if (later == null) {
      return new RowsVersion(entry, VersionColumns.ofNewest(tables.load(entry)));
    }
    // Small writes change only the tail.
    boolean sameColumns =
        MetadataPointer.pathOf(entry).equals(MetadataPointer.pathOf(later.entry()))
            && entry.definition().equals(later.entry().definition());
    return new RowsVersion(
        entry,
        sameColumns
            ? later.columns()
            : later.columns().before(tables.load(entry), tables.load(later.entry())));
  }
}
