package dev.anabranch.engine.function.aggregate;

import dev.anabranch.engine.function.Accumulator;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Each group's count, means and co-moments, over the rows where no argument is null. It uses
 * Welford's online algorithm, since plain sums of squares would lose a small variance among large
 * values to cancellation.
 */
final class Moments implements Accumulator {
  private static final int WIDTH = 6;

  private final Function<MomentSummary, @Nullable Object> result;
  private double[] state = {};

  /** Each group's two scaling exponents. Grown on demand, so it may lack later groups. */
  private int[] exponents = {};

  /** The arguments are y and x, or x alone. */
  Moments(Function<MomentSummary, @Nullable Object> result) {
    this.result = result;
  }

  @Override
  public void ensureGroups(int count) {
    state = GroupArrays.grow(state, Math.multiplyExact(count, WIDTH));
  }

  @Override
  public void add(int[] groupIds, Vector[] arguments, int count) {
    if (arguments.length == 1) {
      addValues(groupIds, arguments[0].flat(), count);
    } else {
      addPairs(groupIds, arguments[0].flat(), arguments[1].flat(), count);
    }
  }

  /** As {@link #addPairs} with y always 0, and without its arithmetic. */
  private void addValues(int[] groupIds, Vector x, int count) {
    double[] values = x.doubles();
    for (int row = 0; row < count; row++) {
      if (!x.isNull(row)) {
        int group = groupIds[row];
        if (MomentSummary.isPlain(values[row]) && !isScaled(group)) {
          int at = group * WIDTH;
          double before = state[at]++;
          double share = 1 / (before + 1);
          double off = values[row] - state[at + 2];
          state[at + 2] += off * share;
          state[at + 4] += before * share * off * off;
        } else {
          store(group, summary(group).plus(MomentSummary.of(0, values[row])));
        }
      }
    }
  }

  private void addPairs(int[] groupIds, Vector y, Vector x, int count) {
    for (int row = 0; row < count; row++) {
      if (!y.isNull(row) && !x.isNull(row)) {
        int group = groupIds[row];
        double valueY = y.doubles()[row];
        double valueX = x.doubles()[row];
        if (MomentSummary.isPlain(valueY) && MomentSummary.isPlain(valueX) && !isScaled(group)) {
          combine(group * WIDTH, 1, valueY, valueX);
        } else {
          store(group, summary(group).plus(MomentSummary.of(valueY, valueX)));
        }
      }
    }
  }

  @Override
  public void merge(Accumulator source, int[] sourceGroups, int[] targetGroups, int count) {
    Moments others = (Moments) source;
    double[] other = others.state;
    for (int i = 0; i < count; i++) {
      int from = sourceGroups[i] * WIDTH;
      int at = targetGroups[i] * WIDTH;
      if (other[from] == 0) {
        continue;
      }
      if (isScaled(targetGroups[i]) || others.isScaled(sourceGroups[i])) {
        store(targetGroups[i], summary(targetGroups[i]).plus(others.summary(sourceGroups[i])));
      } else {
        combine(at, other[from], other[from + 1], other[from + 2]);
        state[at + 3] += other[from + 3];
        state[at + 4] += other[from + 4];
        state[at + 5] += other[from + 5];
      }
    }
  }

  /** {@link MomentSummary#plus} in place, for {@code count} rows at one point and no scaling. */
  private void combine(int at, double count, double y, double x) {
    double share = count / (state[at] + count);
    double weight = state[at] * share;
    double offY = y - state[at + 1];
    double offX = x - state[at + 2];
    state[at] += count;
    state[at + 1] += offY * share;
    state[at + 2] += offX * share;
    state[at + 3] += weight * offY * offY;
    state[at + 4] += weight * offX * offX;
    state[at + 5] += weight * offX * offY;
  }

  private boolean isScaled(int group) {
    return 2 * group < exponents.length && (exponents[2 * group] | exponents[2 * group + 1]) != 0;
  }

  private MomentSummary summary(int group) {
    int at = group * WIDTH;
    boolean scaled = isScaled(group);
    return new MomentSummary(
        state[at],
        state[at + 1],
        state[at + 2],
        state[at + 3],
        state[at + 4],
        state[at + 5],
        scaled ? exponents[2 * group] : 0,
        scaled ? exponents[2 * group + 1] : 0);
  }

  private void store(int group, MomentSummary summary) {
    int at = group * WIDTH;
    state[at] = summary.count();
    state[at + 1] = summary.meanY();
    state[at + 2] = summary.meanX();
    state[at + 3] = summary.yy();
    state[at + 4] = summary.xx();
    state[at + 5] = summary.xy();
    exponents = GroupArrays.grow(exponents, 2 * group + 2);
    exponents[2 * group] = summary.exponentY();
    exponents[2 * group + 1] = summary.exponentX();
  }

  @Override
  public void finish(int from, int count, Vector out) {
    out.reset(count);
    for (int i = 0; i < count; i++) {
      Values.set(out, i, result.apply(summary(from + i)));
    }
  }

  @Override
  public long retainedBytes() {
    return 8L * state.length + 4L * exponents.length;
  }
}
