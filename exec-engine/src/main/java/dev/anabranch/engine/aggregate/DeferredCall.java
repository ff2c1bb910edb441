package dev.anabranch.engine.aggregate;

import dev.anabranch.engine.hash.GroupTable;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.sort.RadixSorter;
import dev.anabranch.engine.sort.SortField;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A call with DISTINCT or ORDER BY. It keeps its rows, and accumulates them only at the end. */
final class DeferredCall implements CallState {
  private final AggregateCall call;
  private final OperatorContext context;

  /** The kept columns: a row's group, then what the call reads. */
  private final List<Column> columns = new ArrayList<>(List.of(new Column("group", DataType.INT)));

  private final int[] positions;
  private final @Nullable GroupTable distinct;
  private final Vector[] kept;
  private final Vector groupColumn = new Vector(DataType.INT);
  private int[] scratch = {};

  /** Each group's rows as a list; an entry is a row plus one, or 0. */
  private int[] first = {};

  private int[] last = {};
  private int[] next = {};
  private int groupCount;
  private @Nullable CallState result;

  DeferredCall(AggregateCall call, List<Column> input, OperatorContext context) {
    this.call = call;
    this.context = context.serial(context.bindings());
    Set<Column> read = new LinkedHashSet<>(call.arguments());
    call.order().forEach(key -> read.add(key.column()));
    columns.addAll(read);
    this.positions = Batches.positions(List.copyOf(read), input);
    this.distinct = call.distinct() ? new GroupTable(Batches.types(columns)) : null;
    this.kept = distinct == null ? Batches.newVectors(Batches.types(columns)) : distinct.keys();
  }

  @Override
  public void ensureGroups(int count) {
    groupCount = Math.max(groupCount, count);
    if (first.length < count) {
      first = Arrays.copyOf(first, Math.max(count, 2 * first.length));
      last = Arrays.copyOf(last, first.length);
    }
  }

  @Override
  public void add(int @Nullable [] groups, Vector[] input, int count) {
    Vector[] rows = new Vector[kept.length];
    for (int i = 0; i < positions.length; i++) {
      rows[i + 1] = input[positions[i]];
    }
    keep(groups, rows, count);
  }

  /** Takes rows in the kept columns, and fills in the first of them. */
  private void keep(int @Nullable [] groups, Vector[] rows, int count) {
    groupColumn.reset(count);
    for (int row = 0; row < count; row++) {
      groupColumn.longs()[row] = groups == null ? 0 : groups[row];
    }
    rows[0] = groupColumn;
    int before = kept[0].size();
    if (distinct == null) {
      Batches.append(rows, Vectors.allRows(count), count, kept);
    } else {
      scratch = Batches.room(scratch, count);
      distinct.assign(rows, count, scratch);
    }
    link(before, kept[0].size());
    result = null;
  }

  private void link(int from, int to) {
    if (next.length < to) {
      next = Arrays.copyOf(next, Math.max(to, 2 * next.length));
    }
    for (int row = from; row < to; row++) {
      int group = (int) kept[0].longs()[row];
      if (first[group] == 0) {
        first[group] = row + 1;
      } else {
        next[last[group] - 1] = row + 1;
      }
      last[group] = row + 1;
    }
  }

  @Override
  public void merge(CallState source, int[] sourceGroups, int[] targetGroups, int count) {
    DeferredCall other = (DeferredCall) source;
    int[] rows = new int[context.batchRows()];
    int[] groups = new int[rows.length];
    Vector[] buffer = Batches.newVectors(Batches.types(columns));
    int pending = 0;
    for (int i = 0; i < count; i++) {
      for (int entry = other.first[sourceGroups[i]]; entry != 0; entry = other.next[entry - 1]) {
        rows[pending] = entry - 1;
        groups[pending++] = targetGroups[i];
        if (pending == rows.length) {
          context.check();
          keep(
              groups, Batches.gather(other.kept, rows, pending, buffer).columns().clone(), pending);
          pending = 0;
        }
      }
    }
    keep(groups, Batches.gather(other.kept, rows, pending, buffer).columns(), pending);
  }

  @Override
  public void finish(int from, int count, Vector out) {
    if (result == null) {
      result = accumulate();
    }
    result.finish(from, count, out);
  }

  private CallState accumulate() {
    Batch all = new Batch(kept, kept[0].size());
    int[] order = RadixSorter.sort(all, SortField.of(call.order(), columns), context);
    CallState state = new DirectCall(call, columns);
    state.ensureGroups(groupCount);
    BatchStream sorted = Batches.slices(kept, order, 0, order.length, context.batchRows());
    for (Batch batch = sorted.next(); batch != null; batch = sorted.next()) {
      context.check();
      scratch = Batches.room(scratch, batch.size());
      for (int row = 0; row < batch.size(); row++) {
        scratch[row] = (int) batch.column(0).longs()[row];
      }
      state.add(scratch, batch.columns(), batch.size());
    }
    return state;
  }

  @Override
  public long retainedBytes() {
    return (distinct == null ? Batches.retainedBytes(kept) : distinct.retainedBytes())
        + 8L * first.length
        + 4L * next.length
        + (result == null ? 0 : result.retainedBytes());
  }
}
