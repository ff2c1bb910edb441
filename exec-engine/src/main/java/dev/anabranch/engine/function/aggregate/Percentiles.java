package dev.anabranch.engine.function.aggregate;

import dev.anabranch.storage.error.SqlState;

/** Where a percentile lies among a group's sorted values. */
public final class Percentiles {
  private Percentiles() {}

  public static double requireFraction(double fraction) {
    if (!(fraction >= 0 && fraction <= 1)) {
      throw SqlState.OVERFLOW.error("A percentile is a fraction from 0 to 1, not %s.", fraction);
    }
    return fraction;
  }

  /** For {@code percentile_disc}. */
  public static long rank(double fraction, long rows) {
    return Math.max(0, (long) Math.ceil(fraction * (double) rows) - 1);
  }

  /** For {@code percentile_cont}, which lies between the ranks on either side of this. */
  public static double position(double fraction, long rows) {
    return fraction * (double) (rows - 1);
  }

  public static double interpolate(double below, double above, double position) {
    if (below == above) {
      return below;
    }
    double share = position - Math.floor(position);
    double distance = above - below;
    return Double.isFinite(distance)
        ? below + distance * share
        : below * (1 - share) + above * share;
  }
}
