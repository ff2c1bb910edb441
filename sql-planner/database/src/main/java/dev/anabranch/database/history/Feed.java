package dev.anabranch.database.history;

import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.history.trail.Fork;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.iceberg.Tables;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The steps of a change feed in order, with those that each merge brought right before that merge.
 *
 * <pre>
 *      C---D
 *     /     \
 * A--B---E---M     gives A, B, E, (C, D), M
 * </pre>
 *
 * <p>Which changes of C and D stand in for those of M is for {@link MergedChanges} to find. If the
 * table is the same in B and E, and in D and M, then all do, and M is left out.
 */
record Feed(List<HistoryStep> steps, Map<Integer, Merge> merges) {

  /**
   * A merge, whose source has the steps from {@code first} up to its own.
   *
   * @param target from the merge base to the version that it was merged into; null if they are one
   * @param fixed the columns in which the two sides of none of those changes differ
   */
  record Merge(int first, int number, @Nullable HistoryStep target, Set<Integer> fixed) {}

  /** The source of a merge, while its steps are being listed. */
  private record Source(
      Iterator<HistoryStep> rest,
      int first,
      @Nullable HistoryStep merge,
      @Nullable HistoryStep target) {}

  /** {@code merges} is by their numbers. It keeps no stack of calls, however deeply they nest. */
  static Feed of(List<HistoryStep> line, StepFinder finder, MergeContext context) {
    Feed feed = new Feed(new ArrayList<>(), new HashMap<>());
    Deque<Source> open = new ArrayDeque<>(List.of(new Source(line.iterator(), 0, null, null)));
    // After criss-cross merges, several ways may lead to one merge.
    Set<Hash> entered = new HashSet<>();
    while (!open.isEmpty()) {
      if (!open.getFirst().rest().hasNext()) {
        feed.finish(open.pop(), context.tables());
        continue;
      }
      if (open.size() == 1) {
        entered = new HashSet<>();
      }
      HistoryStep step = open.getFirst().rest().next();
      Fork fork = step.fork();
      if (fork == null || !entered.add(fork.merge())) {
        feed.steps.add(step);
        continue;
      }
      StepFinder.Line source = finder.ofSource(step, fork.toBase(context.versions()));
      if (source == null || !source.whole()) {
        feed.steps.add(finder.warned(step.vacuumed()));
        continue;
      }
      boolean targetIdle = RowsVersion.same(source.start(), step.before());
      boolean tookSource = targetIdle && RowsVersion.same(source.end(), step.after());
      open.push(
          new Source(
              source.steps().iterator(),
              feed.steps.size(),
              tookSource ? null : step,
              targetIdle
                  ? null
                  : new HistoryStep(step.by(), source.start(), step.before(), null, null)));
    }
    return feed;
  }

  private void finish(Source source, Tables tables) {
    HistoryStep merge = source.merge();
    if (merge == null) {
      return;
    }
    int number = steps.size();
    steps.add(merge);
    if (source.first() < number) {
      merges.put(
          number,
          new Merge(
              source.first(), number, source.target(), fixed(source.first(), number, tables)));
    }
  }

  private Set<Integer> fixed(int first, int last, Tables tables) {
    Comparison comparison = Comparison.of(steps.get(last), tables);
    Set<Integer> fixed = new HashSet<>(comparison.fixedColumns());
    for (int number = last - 1; number >= first; number--) {
      Merge inner = merges.get(number);
      if (inner != null) {
        fixed.retainAll(inner.fixed());
        number = inner.first();
      } else if (!comparison.serves(steps.get(number))) {
        comparison = Comparison.of(steps.get(number), tables);
        fixed.retainAll(comparison.fixedColumns());
      }
    }
    return Set.copyOf(fixed);
  }

  /** The merges that are in no other's source, by the numbers at which their sources begin. */
  NavigableMap<Integer, Merge> outermost() {
    NavigableMap<Integer, Merge> found = new TreeMap<>();
    for (int number = steps.size() - 1; number >= 0; number--) {
      Merge merge = merges.get(number);
      if (merge != null) {
        number = merge.first();
        found.put(number, merge);
      }
    }
    return found;
  }
}
