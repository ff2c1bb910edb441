package dev.anabranch.engine.window;

import dev.anabranch.engine.aggregate.CallState;
import dev.anabranch.engine.hash.GroupTable;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Creates states of one aggregate call, and feeds them a chunk's rows in batches. */
final class Feeder {
  private final AggregateCall call;
  private final WindowChunk chunk;
  private final OperatorContext context;
  private final List<Column> read;
  private final Vector[] sources;
  private final Vector[] batch;
  private final int[] rows;
  private final int[] groups;
  private int pending;

  Feeder(AggregateCall call, WindowChunk chunk) {
    this.call = call;
    this.chunk = chunk;
    this.context = chunk.window().context();
    this.read = CallState.columns(call);
    this.sources = read.stream().map(chunk::column).toArray(Vector[]::new);
    this.batch = Batches.newVectors(Batches.types(read));
    this.rows = new int[Math.min(chunk.size(), context.batchRows())];
    this.groups = new int[rows.length];
  }

  Reservation reservation() {
    return context.memory().reservation("the frames of a window");
  }

  CallState newState(int groupCount) {
    CallState state = CallState.of(call, read, context);
    state.ensureGroups(groupCount);
    return state;
  }

  /**
   * A one-group state for a running aggregate. It ignores DISTINCT, so that it is cheap to finish
   * at every row: the caller skips the {@link #repeats} instead.
   */
  CallState newRunningState() {
    AggregateCall plain =
        new AggregateCall(
            call.output(), call.function(), call.arguments(), false, call.filter(), List.of());
    CallState state = CallState.of(plain, read, context);
    state.ensureGroups(1);
    return state;
  }

  /** Flags the rows whose arguments already occurred in their partition. */
  boolean[] repeats() {
    Vector partition = new Vector(DataType.INT);
    Vector[] keys = Arrays.copyOf(batch, batch.length + 1);
    keys[batch.length] = partition;
    GroupTable table = new GroupTable(Arrays.stream(keys).map(Vector::type).toList());
    BitSet seen = new BitSet();
    boolean[] repeats = new boolean[chunk.size()];
    try (Reservation reservation = reservation()) {
      for (int from = 0; from < repeats.length; from += rows.length) {
        context.check();
        int count = Math.min(rows.length, repeats.length - from);
        Batches.gather(sources, Batches.range(from, count), count, batch);
        partition.reset(count);
        for (int i = 0; i < count; i++) {
          partition.longs()[i] = chunk.all().partitions().run(from + i);
        }
        table.assign(keys, count, groups);
        reservation.resize(table.retainedBytes());
        for (int i = 0; i < count; i++) {
          repeats[from + i] = seen.get(groups[i]);
          seen.set(groups[i]);
        }
      }
    }
    return repeats;
  }

  void add(CallState state, int row, int group) {
    rows[pending] = row;
    groups[pending++] = group;
    if (pending == rows.length) {
      flush(state);
    }
  }

  /** Must follow the last {@link #add} to a state. */
  void flush(CallState state) {
    context.check();
    if (pending > 0) {
      state.add(groups, Batches.gather(sources, rows, pending, batch).columns(), pending);
      pending = 0;
    }
  }
}
