package dev.anabranch.database.history;

import dev.anabranch.database.diff.TableDiff;
import dev.anabranch.database.history.DeltaFinder.Delta;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.tail.Tail;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.BatchStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Computes the changes of consecutive steps, a chunk of steps at a time. A chunk is one plan, which
 * joins the stored rows that its steps removed with those that they added, by step and key.
 */
final class StepDiffs {
  private static final int CHUNK_STEPS = 256;
  private static final int CHUNK_ROWS = 65_536;

  /** The log still remembers where the objects of this many commits are. */
  private static final int SHORT_HISTORY_STEPS = 1024;

  /** What the caller needs of the changes. */
  enum Form {
    /** By sequence. */
    ORDERED,
    UNORDERED,
    /** In any order, with a modified row as a removed and an added one. */
    UNPAIRED
  }

  private final HistoryRun run;
  private final List<HistoryStep> steps;

  private final List<Field> shown;
  private final VersionFilter filter;
  private final Form form;
  private final DeltaFinder deltas;
  private int next;
  private int readUpTo;
  private @Nullable Delta peeked;

  private StepDiffs(
      HistoryRun run, List<HistoryStep> steps, List<Field> shown, VersionFilter filter, Form form) {

    this.run = run;
    this.steps = steps;

    this.shown = shown;
    this.filter = filter;
    this.form = form;
    this.deltas = new DeltaFinder(run);
  }

  /** The batches of {@code select}, applied to each chunk. The steps are numbered from 0. */
  static BatchStream of(
      HistoryRun run,
      List<HistoryStep> steps,
      List<Field> shown,
      VersionFilter filter,
      Form form,
      Function<Changes, Plan> select) {
    StepDiffs diffs = new StepDiffs(run, steps, shown, filter, form);
    return StreamedRows.concat(
        () -> {
          while (diffs.next < steps.size()) {
            Changes chunk = diffs.nextChunk();
            if (chunk != null) {
              return run.start(select.apply(chunk));
            }
          }
          return null;
        });
  }

  /** Null if its steps have changed no stored row. */
  private @Nullable Changes nextChunk() {
    Comparison comparison = Comparison.of(steps.get(next), run.tables());
    List<DeltaRows.Part> removed = new ArrayList<>();
    List<DeltaRows.Part> added = new ArrayList<>();
    int start = next;
    double rows = 0;
    boolean mayPair = false;
    do {
      run.check();
      readAhead();
      Delta delta = peeked == null ? deltas.of(steps.get(next), comparison) : peeked;
      rows += delta.rows();
      if (next > start && rows > CHUNK_ROWS) {
        peeked = delta;
        break;
      }
      peeked = null;
      long sequence = Changes.sequenceOf(next++, false);
      if (delta.removed() != null) {
        removed.add(new DeltaRows.Part(delta.removed(), sequence));
      }
      if (delta.added() != null) {
        added.add(new DeltaRows.Part(delta.added(), sequence));
      }
      mayPair |= delta.removed() != null && delta.added() != null;
    } while (next < steps.size()
        && next - start < CHUNK_STEPS
        && comparison.serves(steps.get(next)));
    if (removed.isEmpty() && added.isEmpty()) {
      return null;
    }
    // A test of any other column would leave half of a modification, which only blame can use.
    VersionFilter applicable =
        form == Form.ORDERED ? filter.within(comparison.fixedColumns()) : filter;
    Side gone = new Side(true, comparison, removed, applicable);
    Side come = new Side(false, comparison, added, applicable);
    Changes changes = new Changes(mayPair ? joined(gone, come, comparison) : unpaired(gone, come));
    boolean mixed = next - start > 1 || (mayPair && !comparison.hasKey());
    return form == Form.ORDERED && mixed ? new Changes(changes.sorted()) : changes;
  }

  /**
   * Caches the tails of the next steps, newest first. A record tells where the tail before its own
   * is, so going forward through a long history would search the log's index for each.
   */
  private void readAhead() {
    if (next < readUpTo || steps.size() <= SHORT_HISTORY_STEPS) {
      return;
    }
    readUpTo = Math.min(steps.size(), next + CHUNK_STEPS);
    for (int step = readUpTo - 1; step > next; step--) {
      run.check();
      RowsVersion version = steps.get(step).after();
      if (version != null && MetadataPointer.tailOf(version.entry()) != null) {
        Tail unused = run.tables().load(version.entry()).tail();
      }
    }
  }

  private Plan unpaired(Side gone, Side come) {
    List<Expr> nulls = shown.stream().map(field -> Exprs.nullOf(field.type())).toList();
    List<Plan> sides = new ArrayList<>();
    if (!gone.source.parts().isEmpty()) {
      sides.add(
          output(
              gone.rows.plan(),
              gone.sequence,
              TableDiff.text(TableDiff.REMOVED),
              gone.values,
              nulls));
    }
    if (!come.source.parts().isEmpty()) {
      sides.add(
          output(
              come.rows.plan(),
              asAdded(come),
              TableDiff.text(TableDiff.ADDED),
              nulls,
              come.values));
    }
    return Cells.union(sides);
  }

  private Plan joined(Side gone, Side come, Comparison comparison) {
    boolean byKey = comparison.hasKey() && form != Form.UNPAIRED;
    List<Column> left = gone.joinKey(byKey);
    List<Column> right = come.joinKey(byKey);
    Plan join =
        gone.source.estimatedRows() < come.source.estimatedRows()
            ? Cells.join(Plan.JoinKind.FULL, come.rows.plan(), right, gone.rows.plan(), left)
            : Cells.join(Plan.JoinKind.FULL, gone.rows.plan(), left, come.rows.plan(), right);
    Expr isAdded = Exprs.test("is null", gone.sequence);
    Expr isRemoved = Exprs.test("is null", come.sequence);
    Expr isModified =
        byKey
            ? Exprs.test("not", Cells.same(gone.compared(false), come.compared(false)))
            : Exprs.FALSE;
    return output(
        new Plan.Filter(join, Exprs.or(List.of(isAdded, isRemoved, isModified))),
        new Expr.Case(List.of(isAdded, asAdded(come), gone.sequence), DataType.BIGINT),
        new Expr.Case(
            List.of(
                isAdded,
                TableDiff.text(TableDiff.ADDED),
                isRemoved,
                TableDiff.text(TableDiff.REMOVED),
                TableDiff.text(TableDiff.MODIFIED)),
            DataType.VARCHAR),
        gone.values,
        come.values);
  }

  private static Expr asAdded(Side come) {
    return Functions.call("+", come.sequence, new Expr.Literal(1L, DataType.BIGINT));
  }

  private static Plan output(
      Plan input, Expr sequence, Expr kind, List<Expr> before, List<Expr> after) {
    List<Expr> values = new ArrayList<>(List.of(sequence, kind));
    values.addAll(before);
    values.addAll(after);
    return Cells.select(input, values);
  }

  /** The removed rows of a chunk, or the added ones. */
  private final class Side {
    private final boolean isBefore;
    private final Comparison comparison;
    private final DeltaRows source;
    private final List<Column> stored;
    private final Column sequence;
    private final List<Expr> values;
    private final Extended rows;

    Side(
        boolean isBefore,
        Comparison comparison,
        List<DeltaRows.Part> parts,
        VersionFilter applicable) {
      VersionColumns columns = isBefore ? comparison.before() : comparison.after();
      this.isBefore = isBefore;
      this.comparison = comparison;
      this.source = DeltaRows.of(isBefore ? "removed rows" : "added rows", columns, parts);
      Plan scan = StreamedRows.scanOf(source);
      this.stored = scan.columns();
      this.sequence = stored.get(stored.size() - 1);
      this.values = columns.values(stored, shown);
      this.rows = new Extended(applicable.apply(scan, values));
    }

    List<Expr> compared(boolean keyOnly) {
      return comparison.values(isBefore, keyOnly, stored, values);
    }

    /** With no key, equal rows are numbered, so that one copy cancels only one. */
    List<Column> joinKey(boolean byKey) {
      List<Column> key =
          Extended.plus(
              rows.add(byKey ? compared(true) : Cells.identity(compared(false))), sequence);
      return byKey ? key : Extended.plus(key, rows.number(key));
    }
  }
}
