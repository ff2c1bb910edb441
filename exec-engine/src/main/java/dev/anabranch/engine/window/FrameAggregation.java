package dev.anabranch.engine.window;

import dev.anabranch.engine.aggregate.CallState;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.WindowCall;
import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.Arrays;
import java.util.IntSummaryStatistics;

/**
 * Computes an aggregate over each row's frame. Adjacent rows with the same frame share one result.
 * Narrow or few frames are aggregated directly, frames that only grow use a running aggregate, and
 * the rest use a {@link SegmentTree}.
 */
final class FrameAggregation {
  private static final int MAX_ADDS_PER_ROW = 12;
  private static final int FRAMES_AT_ONCE = 1024;
  private static final int KEPT_ROWS_AT_ONCE = 8192;

  private final AggregateCall call;
  private final WindowChunk chunk;

  private final Frames frames;
  private final Feeder feeder;

  /** For each row, the number of its distinct frame; and for each such frame, its first row. */
  private final int[] frameOf;

  private final int[] owners;
  private final Vector results;
  private final Vector finished;

  FrameAggregation(WindowCall window, WindowChunk chunk) {
    this.call = window.call();
    this.chunk = chunk;

    this.frames = new Frames(window.frame(), chunk);
    this.feeder = new Feeder(call, chunk);
    this.results = new Vector(call.output().type());
    this.finished = new Vector(call.output().type());
    this.frameOf = new int[chunk.size()];
    int[] firstRows = new int[chunk.size()];
    int frame = 0;
    for (int row = 1; row < chunk.size(); row++) {
      chunk.window().checkAt(row);
      if (!frames.equalsPrevious(row)) {
        firstRows[++frame] = row;
      }
      frameOf[row] = frame;
    }
    this.owners = Arrays.copyOf(firstRows, frame + 1);
  }

  Vector compute() {
    IntSummaryStatistics widths = Arrays.stream(owners).map(frames::width).summaryStatistics();
    try (Reservation reservation = feeder.reservation()) {
      if (chunk.all() instanceof PagedRows paged) {
        inBatches(paged.ranges(call)::add, reservation);
      } else if (widths.getSum() <= (long) MAX_ADDS_PER_ROW * chunk.size()) {
        inBatches(this::addRows, reservation);
      } else if (call.order().isEmpty() && onlyGrow()) {
        running(reservation);
      } else if (CallState.defers(call)) {
        inBatches(this::addRows, reservation);
      } else {
        try (SegmentTree tree = new SegmentTree(feeder, null, chunk.size(), widths.getMax())) {
          inBatches(tree::add, reservation);
        }
      }
    }
    Vector spread = new Vector(results.type());
    if (results.type().kind().isNested()) {
      // Share nested results through a dictionary: a copy for each row could take quadratic space.
      System.arraycopy(frameOf, 0, spread.setDictionary(results, chunk.size()), 0, chunk.size());
    } else {
      Vectors.gather(results, frameOf, chunk.size(), spread);
    }
    return spread;
  }

  /** Adds rows {@code starts[i]..ends[i]} to group i of a state. */
  private interface RangeAdder {
    void add(CallState state, int[] starts, int[] ends, int count);
  }

  private void inBatches(RangeAdder adder, Reservation reservation) {
    int[] starts = new int[Math.min(FRAMES_AT_ONCE, owners.length)];
    int[] ends = new int[starts.length];
    long maxRows = CallState.keepsRows(call) ? KEPT_ROWS_AT_ONCE : Long.MAX_VALUE;
    for (int first = 0, count; first < owners.length; first += count) {
      count = 0;
      for (long rows = 0;
          rows < maxRows && count < starts.length && first + count < owners.length;
          count++) {
        rows += frames.width(owners[first + count]);
      }
      CallState state = feeder.newState(count);
      for (int piece = 0; piece < frames.pieces(); piece++) {
        for (int i = 0; i < count; i++) {
          starts[i] = frames.start(owners[first + i], piece);
          ends[i] = frames.end(owners[first + i], piece);
        }
        adder.add(state, starts, ends, count);
      }
      finish(state, count, reservation);
    }
  }

  private void addRows(CallState state, int[] starts, int[] ends, int count) {
    for (int group = 0; group < count; group++) {
      for (int row = starts[group]; row < ends[group]; row++) {
        feeder.add(state, row, group);
      }
    }
    feeder.flush(state);
  }

  private boolean onlyGrow() {
    boolean grows = frames.pieces() == 1;
    for (int row = 0; grows && row < chunk.size(); row++) {
      int first = chunk.all().partitions().start(row);
      grows =
          frames.start(row, 0) == first
              && (row == first || frames.end(row, 0) >= frames.end(row - 1, 0));
    }
    return grows;
  }

  private void running(Reservation reservation) {
    boolean[] repeats = call.distinct() ? feeder.repeats() : null;
    CallState state = feeder.newRunningState();
    int start = 0;
    int added = 0;
    for (int owner : owners) {
      if (frames.start(owner, 0) != start) {
        start = frames.start(owner, 0);
        added = start;
        state = feeder.newRunningState();
      }
      for (; added < frames.end(owner, 0); added++) {
        if (repeats == null || !repeats[added]) {
          feeder.add(state, added, 0);
        }
      }
      feeder.flush(state);
      finish(state, 1, reservation);
    }
  }

  private void finish(CallState state, int count, Reservation reservation) {
    reserve(state, reservation);
    state.finish(0, count, finished);
    Vectors.append(finished, results);
  }

  private void reserve(CallState state, Reservation reservation) {
    long bytes = 2 * results.retainedBytes() + state.retainedBytes();
    if (bytes > reservation.bytes()) {
      reservation.resize(bytes);
    }
  }
}
