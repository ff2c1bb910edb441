package dev.anabranch.engine.function.aggregate;

import dev.anabranch.engine.function.Accumulator;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Each group's count, means and sums of products of deviations, over the rows where no argument is
 * null. Updating deviations, not sums of squares, keeps a small variance among large values.
 */
final class Moments implements Accumulator {
  /** A group's state. The first argument is y and the last is x. */
  record Summary(double count, double meanY, double meanX, double yy, double xx, double xy) {}

  private static final int WIDTH = 6;

  private final Function<Summary, @Nullable Object> result;
  private double[] state = {};

  Moments(Function<Summary, @Nullable Object> result) {
    this.result = result;
  }

  @Override
  public void ensureGroups(int count) {
    state = GroupArrays.grow(state, Math.multiplyExact(count, WIDTH));
  }

  @Override
  public void add(int[] groupIds, Vector[] arguments, int count) {
    Vector y = arguments[0].flat();
    Vector x = arguments[arguments.length - 1].flat();
    for (int row = 0; row < count; row++) {
      if (!y.isNull(row) && !x.isNull(row)) {
        combine(groupIds[row] * WIDTH, 1, y.doubles()[row], x.doubles()[row]);
      }
    }
  }

  @Override
  public void merge(Accumulator source, int[] sourceGroups, int[] targetGroups, int count) {
    for (int i = 0; i < count; i++) {
      Summary other = ((Moments) source).summary(sourceGroups[i]);
      int at = targetGroups[i] * WIDTH;
      if (other.count() > 0) {
        combine(at, other.count(), other.meanY(), other.meanX());
        state[at + 3] += other.yy();
        state[at + 4] += other.xx();
        state[at + 5] += other.xy();
      }
    }
  }

  /** Takes in {@code count} rows that all lie at one point. */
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

  private Summary summary(int group) {
    int at = group * WIDTH;
    return new Summary(
        state[at], state[at + 1], state[at + 2], state[at + 3], state[at + 4], state[at + 5]);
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
    return 8L * state.length;
  }
}
