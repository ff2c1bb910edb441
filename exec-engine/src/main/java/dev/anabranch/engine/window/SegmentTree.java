package dev.anabranch.engine.window;

import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.aggregate.CallState;
import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A segment tree of an aggregate's states, for aligned blocks of 4, 16, 64... rows. Any range is a
 * few blocks of each size, so it takes logarithmic time. The blocks are added from left to right,
 * so the aggregate need be neither commutative nor invertible. Rows 2 to 37 are:
 *
 * <pre>
 *  2  3  [4-7]  [8-11]  [12-15]  [16-31]  [32-35]  36  37
 * </pre>
 */
final class SegmentTree implements AutoCloseable {
  private static final int FANOUT_BITS = 2;
  private static final int FANOUT = 1 << FANOUT_BITS;

  private static final int MERGED_AT_ONCE = 1024;

  private final Feeder feeder;
  private final Reservation reservation;

  /** The states of level 0, if it is not the feeder's rows themselves. */
  private final @Nullable CallState leaves;

  /** The states of level 1 and up. */
  private final List<CallState> levels = new ArrayList<>();

  private final int[] sources = new int[MERGED_AT_ONCE];
  private final int[] targets = new int[MERGED_AT_ONCE];
  private int pending;

  SegmentTree(Feeder feeder, @Nullable CallState leaves, int rows, int widestRange) {
    this.leaves = leaves;
    this.feeder = feeder;
    this.reservation = feeder.reservation();
    for (int level = 1; widestRange >> (FANOUT_BITS * level) > 0; level++) {
      int blocks = rows >> (FANOUT_BITS * level);
      CallState state = feeder.newState(blocks);
      for (int child = 0; child < blocks * FANOUT; child++) {
        addBlock(state, level - 1, child, child / FANOUT);
      }
      flush(state, level - 1);
      levels.add(state);
      reservation.resize(reservation.bytes() + state.retainedBytes());
    }
  }

  /** Adds rows {@code starts[i]..ends[i]} to group i. It overwrites {@code starts}. */
  void add(CallState state, int[] starts, int[] ends, int count) {
    for (int level = 0; level < levels.size(); level++) {
      addLevel(state, level, true, starts, ends, count);
    }
    for (int level = levels.size(); level >= 0; level--) {
      addLevel(state, level, false, starts, ends, count);
    }
  }

  /**
   * Adds this level's blocks that fit in each range. If rising, stops where a larger one starts.
   */
  private void addLevel(
      CallState state, int level, boolean rising, int[] starts, int[] ends, int count) {
    int shift = FANOUT_BITS * level;
    int size = 1 << shift;
    for (int group = 0; group < count; group++) {
      int start = starts[group];
      while (ends[group] - start >= size && !(rising && (start >> shift) % FANOUT == 0)) {
        addBlock(state, level, start >> shift, group);
        start += size;
      }
      starts[group] = start;
    }
    flush(state, level);
  }

  private void addBlock(CallState state, int level, int block, int group) {
    if (level == 0 && leaves == null) {
      feeder.add(state, block, group);
      return;
    }
    sources[pending] = block;
    targets[pending++] = group;
    if (pending == sources.length) {
      flush(state, level);
    }
  }

  private void flush(CallState state, int level) {
    feeder.flush(state);
    if (pending > 0) {
      state.merge(
          level == 0 ? requireNonNull(leaves) : levels.get(level - 1), sources, targets, pending);
      pending = 0;
    }
  }

  @Override
  public void close() {
    reservation.close();
  }
}
