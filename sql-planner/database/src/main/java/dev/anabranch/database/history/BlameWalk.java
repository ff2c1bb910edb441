package dev.anabranch.database.history;

import static java.util.Objects.requireNonNull;

import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.history.trail.Fork;
import dev.anabranch.database.history.trail.Point;
import dev.anabranch.database.history.trail.Route;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Passes rows back through the history, as {@code git blame} does with lines. All rows are first
 * matched with the writes along first parents. Those that a merge wrote go on to the commits of its
 * source. What those did not write is the merge's own work, unless the source had it from before.
 * Rows that a swap brought go on likewise, to the commits of the table that was swapped in.
 */
final class BlameWalk {
  /** Rows that were put aside, in groups that each go on from one merge. */
  private record Waiting(KeptPlan rows, Deque<Group> groups) {}

  /** {@code searched} if the source's commits since the merge base did not write its rows. */
  private record Group(HistoryStep merge, boolean searched, long from, long to) {}

  private final MergeContext context;
  private final HistoryRun run;
  private final Pruning pruning;
  private final Reservation stepMemory;
  private final StepFinder finder;
  private final Deque<Waiting> waiting = new ArrayDeque<>();
  private final Deque<Supplier<BatchStream>> ready = new ArrayDeque<>();
  private final List<Field> columns;
  private final boolean distinct;

  private BlameWalk(TableEntry table, Point head, MergeContext context, ScanRequest request) {
    this.context = context;
    this.run = new HistoryRun(context, request);
    this.pruning = request.pruning();
    this.stepMemory = run.memory().reservation("the commits of a table's history");
    this.finder = new StepFinder(context, stepMemory);
    StepFinder.Line line = finder.along(head, table.key(), Route.WHOLE);
    RowsVersion newest = requireNonNull(line.end());
    this.columns = newest.columns().fields();
    this.distinct = !newest.columns().key().isEmpty();
    ready.add(
        () -> {
          Plan scan = scan(newest);
          return match(
              filter(columns).apply(scan, scan.columns()),
              line.steps(),
              newest.columns().key(),
              null);
        });
  }

  static BatchStream start(
      TableEntry table, Point head, MergeContext context, ScanRequest request) {
    BlameWalk walk = new BlameWalk(table, head, context, request);
    return StreamedRows.map(StreamedRows.concat(walk::nextStream), batch -> batch, walk.run::close);
  }

  private @Nullable BatchStream nextStream() {
    run.check();
    if (!ready.isEmpty()) {
      return ready.pop().get();
    } else if (waiting.isEmpty()) {
      return null;
    }
    stepMemory.resize(0);
    Waiting first = waiting.getFirst();
    Group group = first.groups().pop();
    if (first.groups().isEmpty()) {
      waiting.pop();
      ready.add(() -> closing(first.rows()));
    }
    Supplier<Plan> rows =
        () -> {
          Plan all = first.rows().plan(group.from(), group.to());
          return Plan.Project.keep(all, all.columns().subList(0, columns.size()));
        };
    return group.searched()
        ? fromBefore(group.merge(), rows)
        : fromSource(group.merge(), rows.get());
  }

  private static BatchStream closing(KeptPlan rows) {
    rows.close();
    return () -> null;
  }

  private BatchStream fromSource(HistoryStep merge, Plan rows) {
    if (merge.fork() == null) {
      return match(rows, finder.beforeSwap(merge).steps(), List.of(), null);
    }
    StepFinder.Line line =
        finder.ofSource(merge, requireNonNull(merge.fork()).toBase(context.versions()));
    if (line == null) {
      return blame(rows, finder.warned(merge.vacuumed()));
    }
    return line.end() == null ? blame(rows, merge) : match(rows, line.steps(), List.of(), merge);
  }

  /** A policy such as {@code OVERWRITE} can bring back a row that the source never touched. */
  private BatchStream fromBefore(HistoryStep merge, Supplier<Plan> rows) {
    Fork fork = requireNonNull(merge.fork());
    StepFinder.Line source = finder.ofSource(merge, fork.toSource(context.versions()));
    if (source == null) {
      return blame(rows.get(), finder.warned(merge.vacuumed()));
    }
    RowsVersion version = requireNonNull(source.end());
    KeptPlan found =
        run.keep(columns).addAll(context.run(inVersion(Plan.JoinKind.SEMI, rows.get(), version)));
    if (found.isEmpty()) {
      found.close();
      return blame(rows.get(), merge);
    }
    ready.push(() -> closing(found));
    ready.push(
        () -> {
          StepFinder.Line line =
              requireNonNull(finder.ofSource(merge, fork.toStart(context.versions())));
          return match(found.plan(), line.steps(), List.of(), null);
        });
    return blame(context.optimize(inVersion(Plan.JoinKind.ANTI, rows.get(), version)), merge);
  }

  /** The rows that the version has too, or lacks. */
  private Plan inVersion(Plan.JoinKind kind, Plan rows, RowsVersion version) {
    List<Field> shown = VersionColumns.widen(columns, Stream.of(version.columns()));
    Plan stored = scan(version);
    return Plan.Join.of(
        kind,
        rows,
        stored,
        Cells.same(
            LastWrites.cast(rows.columns(), shown),
            version.columns().values(stored.columns(), shown)));
  }

  private Plan scan(RowsVersion version) {
    return StreamedRows.scanOf(
        version.rows(run.tables().load(version.entry()), run.scanCache()),
        version.columns().fields().size());
  }

  /** The query's tests of those columns that have the types that it knows. */
  private VersionFilter filter(List<Field> shown) {
    return new VersionFilter(
        pruning,
        field -> {
          if (field >= columns.size()) {
            return -1;
          }
          DataType own = columns.get(field).type();
          DataType wide = shown.get(field).type();
          return own.equals(wide) || (own.isPlainText() && wide.isPlainText()) ? field : -1;
        });
  }

  private BatchStream blame(Plan rows, HistoryStep step) {
    Authors authors = new Authors(List.of(step.by()), run.memory());
    return StreamedRows.map(
        run.start(rows),
        batch -> withAuthors(batch, authors, new int[batch.size()]),
        authors::close);
  }

  /**
   * The rows that a plain commit among the steps wrote. The others wait.
   *
   * @param key the primary key, if the steps lead right up to these rows
   * @param merge the one whose source the steps are, unless they go back to the table's creation
   */
  private BatchStream match(
      Plan rows, List<HistoryStep> line, List<Integer> key, @Nullable HistoryStep merge) {
    // The first rows may be many, and need not be read: theirs is all that no later step wrote.
    int first = 0;
    while (merge == null && first + 1 < line.size() && isEmpty(line.get(first + 1).before())) {
      first++;
    }
    List<HistoryStep> steps = line.subList(merge == null ? first + 1 : 0, line.size());
    List<HistoryStep> owners = Extended.plus(steps, merge == null ? line.get(first) : merge);
    List<Field> shown = VersionColumns.widen(columns, steps.stream().flatMap(HistoryStep::columns));
    boolean keyHolds =
        steps.stream()
            .flatMap(HistoryStep::columns)
            .distinct()
            .allMatch(
                version ->
                    version.key().size() == key.size() && version.shownKey().containsAll(key));
    Plan matched =
        new LastWrites(run, steps, shown, filter(shown))
            .of(rows, keyHolds ? key : List.of(), distinct);
    Authors authors = new Authors(owners.stream().map(HistoryStep::by).toList(), run.memory());
    KeptPlan aside = run.keep(StreamedRows.fieldsOf(matched.columns()));
    ready.push(
        () -> {
          group(aside, owners, merge != null);
          return () -> null;
        });
    return StreamedRows.map(
        run.start(matched), batch -> settled(batch, owners, authors, aside), authors::close);
  }

  private boolean isEmpty(@Nullable RowsVersion version) {
    return version == null
        || (MetadataPointer.tailOf(version.entry()) == null
            && run.tables().load(version.entry()).contents().wasNeverWritten());
  }

  private Batch settled(Batch matched, List<HistoryStep> owners, Authors authors, KeptPlan aside) {
    int[] steps = new int[matched.size()];
    int[] done = new int[matched.size()];
    int[] open = new int[matched.size()];
    int doneCount = 0;
    int openCount = 0;
    Vector sequences = matched.column(columns.size()).flat();
    for (int row = 0; row < matched.size(); row++) {
      int step = ownerOf(sequences, row, owners);
      if (!owners.get(step).bringsRows()) {
        steps[doneCount] = step;
        done[doneCount++] = row;
      } else {
        open[openCount++] = row;
      }
    }
    if (openCount == 0) {
      return withAuthors(matched, authors, steps);
    }
    aside.rows().add(KeptPlan.select(matched, open, openCount));
    return withAuthors(KeptPlan.select(matched, done, doneCount), authors, steps);
  }

  private static int ownerOf(Vector sequences, int row, List<HistoryStep> owners) {
    return sequences.isNull(row) ? owners.size() - 1 : Changes.stepOf(sequences.longs()[row]);
  }

  private Batch withAuthors(Batch rows, Authors authors, int[] steps) {
    List<Vector> all = new ArrayList<>(Arrays.asList(rows.columns()).subList(0, columns.size()));
    all.addAll(authors.of(steps, rows.size()));
    return new Batch(all.toArray(Vector[]::new), rows.size());
  }

  private void group(KeptPlan aside, List<HistoryStep> owners, boolean lastIsSearched) {
    try (aside) {
      if (aside.isEmpty()) {
        return;
      }
      Plan rows = aside.plan();
      KeptPlan sorted =
          run.keep(
              new Plan.Sort(
                  rows,
                  List.of(new Plan.SortKey(rows.columns().get(columns.size()), false, false))));
      long[] counts = new long[owners.size()];
      BatchStream batches = sorted.stream();
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        for (int row = 0; row < batch.size(); row++) {
          counts[ownerOf(batch.column(columns.size()), row, owners)]++;
        }
      }
      Deque<Group> groups = new ArrayDeque<>();
      long from = 0;
      for (int step = 0; step < counts.length; from += counts[step++]) {
        if (counts[step] > 0) {
          boolean searched = lastIsSearched && step == counts.length - 1;
          groups.add(new Group(owners.get(step), searched, from, from + counts[step]));
        }
      }
      waiting.push(new Waiting(sorted, groups));
    }
  }
}
