package dev.anabranch.database.history;

import static java.util.Objects.requireNonNullElse;

import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a feed. The changes of all its steps come as one stream, so that a filter which matches few
 * of them costs no plan for each merge. Those of a merge and its source are put aside, and replaced
 * by what {@link MergedChanges} makes of them.
 */
final class FeedReader {
  private final HistoryRun run;
  private final Feed feed;
  private final List<Field> fields;
  private final NavigableMap<Integer, Feed.Merge> outermost;
  private final MergedChanges merged;
  private final BatchStream all;
  private @Nullable Batch batch;
  private int row;

  private FeedReader(HistoryRun run, Feed feed, List<Field> shown, VersionFilter wanted) {
    this.run = run;
    this.feed = feed;
    this.fields = Changes.fields(shown);
    this.outermost = feed.outermost();
    // All steps of a merge must keep or lose a row alike.
    Set<Integer> fixed =
        IntStream.range(0, shown.size()).boxed().collect(Collectors.toCollection(HashSet::new));
    outermost.values().forEach(merge -> fixed.retainAll(merge.fixed()));
    VersionFilter filter = wanted.within(fixed);
    this.merged = new MergedChanges(run, shown, filter);
    this.all =
        StepDiffs.of(run, feed.steps(), shown, filter, StepDiffs.Form.ORDERED, Changes::plan);
  }

  /** Rows of {@link Changes}, in order. */
  static BatchStream of(HistoryRun run, Feed feed, List<Field> shown, VersionFilter filter) {
    FeedReader reader = new FeedReader(run, feed, shown, filter);
    return StreamedRows.map(
        StreamedRows.concat(reader::nextPart), batch -> batch, reader.all::close);
  }

  private @Nullable BatchStream nextPart() {
    Batch next = pending();
    if (next == null) {
      return null;
    }
    int step = stepAt(next, row);
    Map.Entry<Integer, Feed.Merge> around = outermost.floorEntry(step);
    return around != null && step <= around.getValue().number()
        ? changesOf(around.getValue())
        : before(requireNonNullElse(outermost.higherKey(step), feed.steps().size()));
  }

  /** The merges within its source come first, each adding its result to the source around it. */
  private BatchStream changesOf(Feed.Merge outer) {
    int[] opening = new int[outer.number() - outer.first() + 1];
    for (int number = outer.first(); number <= outer.number(); number++) {
      Feed.Merge merge = feed.merges().get(number);
      if (merge != null) {
        opening[merge.first() - outer.first()]++;
      }
    }
    Deque<KeptPlan> sources = new ArrayDeque<>();
    for (int number = outer.first(); number < outer.number(); number++) {
      run.check();
      for (int i = 0; i < opening[number - outer.first()]; i++) {
        sources.push(run.keep(fields));
      }
      Feed.Merge merge = feed.merges().get(number);
      BatchStream own = before(number + 1);
      BatchStream rows = merge == null ? own : merged.of(merge, sources.pop(), own);
      sources.getFirst().addAll(rows);
    }
    return merged.of(outer, sources.pop(), before(outer.number() + 1));
  }

  /** The unread changes of the steps before this one. */
  private BatchStream before(int step) {
    return () -> {
      Batch next = pending();
      int from = row;
      while (next != null && row < next.size() && stepAt(next, row) < step) {
        row++;
      }
      return next == null || row == from ? null : KeptPlan.slice(next, from, row);
    };
  }

  /** The batch that has the next row; null at the end. */
  private @Nullable Batch pending() {
    if (batch == null || row == batch.size()) {
      batch = all.next();
      row = 0;
    }
    return batch;
  }

  private static int stepAt(Batch changes, int row) {
    return Changes.stepOf(changes.column(0).flat().longs()[row]);
  }
}
