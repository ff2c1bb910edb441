package dev.anabranch.engine.aggregate;

import dev.anabranch.engine.hash.GroupTable;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.StoredRows;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.sort.DistinctRows;
import dev.anabranch.engine.sort.ExternalSort;
import dev.anabranch.engine.sort.RadixSorter;
import dev.anabranch.engine.sort.SortField;
import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import dev.anabranch.storage.spill.SpillFile;
import dev.anabranch.storage.spill.StoredBatch;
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

/** A call with DISTINCT or ORDER BY. It buffers its rows, and accumulates them only at the end. */
final class DeferredCall implements CallState {
  /** With more groups than this, partitioning by key frees memory better than an external sort. */
  private static final int MAX_GROUPS_TO_SPILL = 1024;

  private final AggregateCall call;
  private final OperatorContext context;

  /** The kept columns: a row's group, then what the call reads. */
  private final List<Column> columns = new ArrayList<>(List.of(new Column("group", DataType.INT)));

  private final int[] positions;
  private final SpillFile file;
  private final List<StoredBatch> spilled = new ArrayList<>();
  private long maxBytes = Long.MAX_VALUE;
  private @Nullable GroupTable distinct;
  private Vector[] kept = {};
  private final Vector groupColumn = new Vector(DataType.INT);
  private int[] scratch = {};

  /** A linked list of rows for each group. An entry is a row number plus one, and 0 ends it. */
  private int[] first = {};

  private int[] last = {};
  private int[] next = {};
  private int groupCount;
  private @Nullable CallState result;

  DeferredCall(AggregateCall call, List<Column> input, OperatorContext context) {
    this.call = call;
    this.context = context.serial();
    Set<Column> read = new LinkedHashSet<>(call.arguments());
    call.order().forEach(key -> read.add(key.column()));
    columns.addAll(read);
    this.positions = Batches.positions(List.copyOf(read), input);
    this.file = context.spill().newFile(Batches.types(columns));
    startEmpty();
  }

  private void startEmpty() {
    distinct = call.distinct() ? new GroupTable(Batches.types(columns)) : null;
    kept = distinct == null ? Batches.newVectors(Batches.types(columns)) : distinct.keys();
    Arrays.fill(first, 0);
    next = new int[0];
  }

  @Override
  public void spillBeyond(long bytes) {
    maxBytes = bytes;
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

  /** Buffers {@code rows}, after setting their column 0 to the group numbers. */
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
    if (groupCount <= MAX_GROUPS_TO_SPILL
        && maxBytes < Long.MAX_VALUE
        && retainedBytes() > maxBytes) {
      spill();
    }
  }

  private void spill() {
    int rows = kept[0].size();
    BatchStream batches =
        Batches.slices(kept, Batches.range(0, rows), 0, rows, context.batchRows());
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      spilled.add(context.spill(file, batch));
    }
    startEmpty();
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
    CallState state = new DirectCall(call, columns);
    state.ensureGroups(groupCount);
    try (Reservation reservation = context.memory().reservation(Groups.PURPOSE);
        BatchStream sorted = spilled.isEmpty() ? sortInMemory() : sortOnDisk()) {
      for (Batch batch = sorted.next(); batch != null; batch = sorted.next()) {
        context.check();
        scratch = Batches.room(scratch, batch.size());
        for (int row = 0; row < batch.size(); row++) {
          scratch[row] = (int) batch.column(0).longs()[row];
        }
        state.add(scratch, batch.columns(), batch.size());
        reservation.resize(state.retainedBytes());
      }
    }
    return state;
  }

  private BatchStream sortInMemory() {
    Batch all = new Batch(kept, kept[0].size());
    int[] order = RadixSorter.sort(all, SortField.of(call.order(), columns), context);
    return Batches.slices(kept, order, 0, order.length, context.batchRows());
  }

  /**
   * Duplicates are removed only within one spill, so DISTINCT sorts by all columns to find the
   * rest.
   */
  private BatchStream sortOnDisk() {
    spill();
    List<SortField> fields = new ArrayList<>(SortField.of(call.order(), columns));
    for (int column = 0; call.distinct() && column < columns.size(); column++) {
      fields.add(new SortField(column, false, false));
    }
    List<DataType> types = Batches.types(columns);
    BatchStream sorted = ExternalSort.sort(new StoredRows(types, spilled), fields, context);
    return call.distinct() ? new DistinctRows(sorted, types, fields) : sorted;
  }

  @Override
  public long retainedBytes() {
    long sorting =
        call.order().isEmpty()
            ? Integer.BYTES
            : RadixSorter.bytesPerRow(Batches.types(columns), SortField.of(call.order(), columns));
    return (distinct == null ? Batches.retainedBytes(kept) : distinct.retainedBytes())
        + 8L * first.length
        + 4L * next.length
        + (result == null ? sorting * kept[0].size() : result.retainedBytes());
  }

  @Override
  public void close() {
    file.close();
  }
}
