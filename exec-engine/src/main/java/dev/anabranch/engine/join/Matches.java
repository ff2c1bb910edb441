package dev.anabranch.engine.join;

import dev.anabranch.engine.expression.Selector;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Iterates over the matching pairs of one probe batch and the build side, a batch at a time. */
final class Matches {
  /** The current pairs, in the order of their probe rows. */
  int[] probeRows = {};

  int[] buildRows = {};

  private final int batchRows;
  private final @Nullable Selector filter;
  private final PairColumns filterColumns;
  private Batch probe = Batches.EMPTY;
  private int @Nullable [] next;

  /** The probe rows whose key was found, and each one's position in its chain of build rows. */
  private int[] found = {};

  private int[] cursors = {};
  private int foundCount;
  private int position;
  private int[] passed = {};

  Matches(JoinTable table, OperatorContext context) {
    JoinSpec spec = table.spec;
    List<Column> read = spec.hasFilter() ? columnsOf(spec.filter(), spec) : List.of();
    this.batchRows = context.batchRows();
    this.filter = spec.hasFilter() ? context.selector(spec.filter(), read) : null;
    this.filterColumns = new PairColumns(read, table);
  }

  static List<Column> columnsOf(Expr expression, JoinSpec spec) {
    return Exprs.columns(expression).stream()
        .filter(column -> spec.probe().contains(column) || spec.build().contains(column))
        .toList();
  }

  boolean isFiltered() {
    return filter != null;
  }

  void start(Batch batch, JoinTable.Lookup lookup) {
    probe = batch;
    found = Batches.room(found, batch.size());
    cursors = Batches.room(cursors, batch.size());
    Vector[] keys = Arrays.copyOf(batch.columns(), lookup.keyCount());
    foundCount = lookup.index().find(keys, batch.size(), found, cursors);
    next = lookup.index().next();
    position = 0;
  }

  /** After {@link #start}: gives each probe row only its first match. */
  void firstOnly() {
    next = null;
  }

  /** After {@link #start}: leaves out the probe rows that fail the test. */
  void retain(IntPredicate wanted) {
    int kept = 0;
    for (int i = 0; i < foundCount; i++) {
      found[kept] = found[i];
      cursors[kept] = cursors[i];
      kept += wanted.test(found[i]) ? 1 : 0;
    }
    foundCount = kept;
  }

  boolean hasMore() {
    return position < foundCount;
  }

  /** All probe rows before this one have had all their pairs. */
  int completeBefore() {
    return hasMore() ? found[position] : probe.size();
  }

  /**
   * Skips probe rows, and their remaining pairs, for as long as their verdict is already settled.
   */
  void skipWhile(IntPredicate settled) {
    while (hasMore() && settled.test(found[position])) {
      position++;
    }
  }

  /** Moves to the next pairs, and counts those that pass the filter, which may be none. */
  int advance() {
    int count = next == null ? takeFirstMatches() : walkChains(next);
    if (filter == null || count == 0) {
      return count;
    }
    passed = Batches.room(passed, count);
    int kept =
        filter.select(filterColumns.gather(probe, probeRows, buildRows, count, false), passed);
    for (int i = 0; kept < count && i < kept; i++) {
      probeRows[i] = probeRows[passed[i]];
      buildRows[i] = buildRows[passed[i]];
    }
    return kept;
  }

  private int takeFirstMatches() {
    int count = foundCount - position;
    probeRows = Batches.room(probeRows, count);
    buildRows = Batches.room(buildRows, count);
    System.arraycopy(found, position, probeRows, 0, count);
    System.arraycopy(cursors, position, buildRows, 0, count);
    position = foundCount;
    return count;
  }

  private int walkChains(int[] links) {
    int capacity = (int) Math.min(batchRows, (long) foundCount * links.length);
    probeRows = Batches.room(probeRows, capacity);
    buildRows = Batches.room(buildRows, capacity);
    int count = 0;
    for (; position < foundCount; position++) {
      int probeRow = found[position];
      int buildRow = cursors[position];
      for (; buildRow >= 0 && count < capacity; buildRow = links[buildRow]) {
        probeRows[count] = probeRow;
        buildRows[count++] = buildRow;
      }
      if (buildRow >= 0) {
        cursors[position] = buildRow;
        break;
      }
    }
    return count;
  }
}
