package dev.anabranch.database.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.history.trail.Authorship;
import dev.anabranch.database.history.trail.Point;
import dev.anabranch.database.history.trail.Route;
import dev.anabranch.database.history.trail.Trail;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.version.Horizon;
import dev.anabranch.storage.version.VersionStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code table_changes}: each change of a row, in an order in which they can be applied. The
 * commits are listed when the query is planned, and their rows are read as it runs.
 */
public final class TableChanges {
  /** The commit's columns and {@code diff_type}. */
  private static final int LEADING = Authorship.FIELDS.size() + 1;

  private final MergeContext context;
  private final Feed feed;
  private final List<Field> shown;

  private TableChanges(MergeContext context, Feed feed, List<Field> shown) {
    this.context = context;
    this.feed = feed;
    this.shown = shown;
  }

  /**
   * The changes of the table that has this key at {@code to}, or else had it last.
   *
   * @param from the commit after which they begin; null for all
   */
  public static RowSource of(String key, @Nullable Commit from, Point to, MergeContext context) {
    try (Reservation memory = context.memory().reservation("the commits of a table's history")) {
      StepFinder finder = new StepFinder(context, memory);
      StepFinder.Line line = finder.along(to, key, route(from, to.commit(), context.versions()));
      RowsVersion newest = line.end();
      if (newest == null && !line.steps().isEmpty()) {
        newest = line.steps().get(line.steps().size() - 1).before();
      }
      if (from != null && (!line.whole() || newest == null)) {
        throw Horizon.vacuumed(from);
      }
      Feed feed = Feed.of(line.steps(), finder, context);
      Stream<HistoryStep> targets =
          feed.merges().values().stream().map(Feed.Merge::target).filter(Objects::nonNull);
      List<Field> shown =
          VersionColumns.widen(
              requireNonNull(newest).columns().fields(),
              Stream.concat(feed.steps().stream(), targets).flatMap(HistoryStep::columns));
      List<Field> fields = new ArrayList<>(Authorship.FIELDS);
      Changes.fields(shown).stream().skip(1).forEach(fields::add);
      fields.add(Changes.SEQUENCE);
      return new StreamedRows(
          "changes of " + newest.entry().displayName(),
          fields,
          1,
          new TableChanges(context, feed, shown)::start);
    }
  }

  private static Route route(@Nullable Commit from, Commit to, VersionStore versions) {
    return from == null
        ? Route.WHOLE
        : Route.between(to, from, versions)
            .orElseThrow(
                () ->
                    SqlState.INVALID_ARGUMENT.error(
                        "No commits lead from %s to %s, since the first is not an ancestor of the second."
                            + " Start at merge_base(from, to), or compare the two with table_diff.",
                        from.hash().abbreviated(), to.hash().abbreviated()));
  }

  private BatchStream start(ScanRequest request) {
    HistoryRun run = new HistoryRun(context, request);
    List<Authorship> by = feed.steps().stream().map(HistoryStep::by).toList();
    run.memory()
        .reservation("the commits of a table's history")
        .resize(by.stream().mapToLong(Trail::bytesOf).sum());
    Authors authors = new Authors(by, run.memory());
    int width = shown.size();
    VersionFilter filter =
        new VersionFilter(
            request.pruning(),
            field ->
                field >= LEADING && field < LEADING + 2 * width ? (field - LEADING) % width : -1);
    return StreamedRows.map(changes(run, filter), batch -> withAuthors(batch, authors), run::close);
  }

  private BatchStream changes(HistoryRun run, VersionFilter filter) {
    NavigableMap<Integer, Feed.Merge> merges = feed.outermost();
    int[] next = {0};
    return StreamedRows.concat(
        () -> {
          int first = next[0];
          if (first == feed.steps().size()) {
            return null;
          }
          Feed.Merge merge = merges.get(first);
          if (merge != null) {
            next[0] = merge.number() + 1;
            return MergedChanges.of(run, feed, merge, shown, filter);
          }
          next[0] = requireNonNullElse(merges.higherKey(first), feed.steps().size());
          return StepDiffs.of(
              run,
              feed.steps().subList(first, next[0]),
              first,
              shown,
              filter,
              StepDiffs.Form.ORDERED,
              Changes::plan);
        });
  }

  private static Batch withAuthors(Batch changes, Authors authors) {
    long[] sequences = changes.column(0).flat().longs();
    int[] steps = new int[changes.size()];
    Arrays.setAll(steps, row -> Changes.stepOf(sequences[row]));
    List<Vector> columns = new ArrayList<>(authors.of(steps, steps.length));
    Arrays.stream(changes.columns()).skip(1).forEach(columns::add);
    columns.add(changes.column(0));
    return new Batch(columns.toArray(Vector[]::new), changes.size());
  }
}
