package dev.anabranch.engine.function.aggregate;

import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.aggregate.Collected.Group;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Declares the aggregates of statistics. */
public final class Statistics {
  private Statistics() {}

  public static Family family() {
    Family family = new Family("Statistics");
    declareSpread(family);
    declareRegression(family);
    declareOrder(family);
    family
        .aggregate("count_if", "The number of rows where it is true.")
        .shows(BasicAggregates.over("count_if(x = 2)"), "2")
        .accumulator("boolean -> bigint", call -> new CountIf());
    family
        .aggregate(
            "approx_distinct,approx_count_distinct", "The number of distinct values. It is exact.")
        .shows(BasicAggregates.over("approx_distinct(x)"), "3")
        .accumulator(
            "T -> bigint",
            call -> new Collected(call, false, 0L, group -> runStarts(group.sorted(false)).length));
    return family;
  }

  private static void declareSpread(Family family) {
    moment(
        family,
        "var_samp,variance",
        "The variance of a sample.",
        "x",
        "7.33",
        s -> s.count() < 2 ? null : s.unscaled(s.xx() / (s.count() - 1), 0, 2));
    moment(
        family,
        "var_pop",
        "The variance of a population.",
        "x",
        "5.5",
        s -> s.unscaled(s.xx() / s.count(), 0, 2));
    moment(
        family,
        "stddev_samp,stddev",
        "The standard deviation of a sample.",
        "x",
        "2.71",
        s -> s.count() < 2 ? null : s.unscaled(Math.sqrt(s.xx() / (s.count() - 1)), 0, 1));
    moment(
        family,
        "stddev_pop",
        "The standard deviation of a population.",
        "x",
        "2.35",
        s -> s.unscaled(Math.sqrt(s.xx() / s.count()), 0, 1));
  }

  private static void declareRegression(Family family) {
    String pair = "y, x";
    moment(
        family,
        "covar_samp",
        "The covariance of a sample.",
        pair,
        "11.0",
        s -> s.count() < 2 ? null : s.unscaled(s.xy() / (s.count() - 1), 1, 1));
    moment(
        family,
        "covar_pop",
        "The covariance of a population.",
        pair,
        "8.25",
        s -> s.unscaled(s.xy() / s.count(), 1, 1));
    moment(
        family,
        "corr",
        "Pearson's correlation.",
        pair,
        "0.99",
        s -> s.xx() == 0 || s.yy() == 0 ? null : withinOne(s.xy() / Math.sqrt(s.xx() * s.yy())));
    moment(
        family,
        "regr_slope",
        "The slope of the least-squares line of y on x.",
        pair,
        "1.5",
        s -> s.xx() == 0 ? null : s.unscaled(s.xy() / s.xx(), 1, -1));
    moment(
        family,
        "regr_intercept",
        "That line's y where x is 0.",
        pair,
        "1.5",
        s -> s.xx() == 0 ? null : s.unscaled(s.meanY() - s.meanX() * s.xy() / s.xx(), 1, 0));
    moment(
        family,
        "regr_r2",
        "The share of y's variance that the line explains.",
        pair,
        "0.99",
        s ->
            s.xx() == 0
                ? null
                : (Object) (s.yy() == 0 ? 1 : withinOne(s.xy() * s.xy() / (s.xx() * s.yy()))));
    moment(
        family,
        "regr_avgx",
        "The mean of x.",
        pair,
        "3.0",
        s -> Math.scalb(s.meanX(), s.exponentX()));
    moment(
        family,
        "regr_avgy",
        "The mean of y.",
        pair,
        "6.0",
        s -> Math.scalb(s.meanY(), s.exponentY()));
    moment(
        family,
        "regr_sxx",
        "The sum of squared deviations of x.",
        pair,
        "22.0",
        s -> s.unscaled(s.xx(), 0, 2));
    moment(
        family,
        "regr_syy",
        "The sum of squared deviations of y.",
        pair,
        "50.0",
        s -> s.unscaled(s.yy(), 2, 0));
    moment(
        family,
        "regr_sxy",
        "The sum of products of deviations.",
        pair,
        "33.0",
        s -> s.unscaled(s.xy(), 1, 1));
    family
        .aggregate("regr_count", "The number of rows with both values.")
        .shows(BasicAggregates.over("regr_count(y, x)"), "4")
        .accumulator("double, double -> bigint", call -> new Count());
  }

  /** Rounding can carry a perfect correlation just past 1. */
  private static double withinOne(double value) {
    return Math.max(-1, Math.min(1, value));
  }

  private static void moment(
      Family family,
      String names,
      String doc,
      String arguments,
      String rounded,
      Function<MomentSummary, @Nullable Object> result) {
    family
        .aggregate(names, doc)
        .shows(
            BasicAggregates.over("round(" + names.split(",", -1)[0] + "(" + arguments + "), 2)"),
            rounded)
        .accumulator(
            arguments.replaceAll("[xy]", "double") + " -> double",
            call -> new Moments(summary -> summary.count() == 0 ? null : result.apply(summary)));
  }

  private static void declareOrder(Family family) {
    family
        .aggregate("median", "The middle value, or the mean of the middle two.")
        .shows(BasicAggregates.over("median(y)"), "4.5")
        .accumulator(
            "double -> double",
            call ->
                new Collected(call, false, null, group -> interpolate(group.sorted(false), 0.5)));
    family
        .aggregate(
            "percentile_cont,quantile_cont",
            "The value at a fraction of the way through the rows, interpolated.")
        .shows(BasicAggregates.over("percentile_cont(0.25) WITHIN GROUP (ORDER BY y)"), "3.75")
        .accumulator(
            "double, double, boolean? -> double",
            call ->
                new Collected(
                    call, false, null, group -> atFraction(group, Statistics::interpolate)));
    family
        .aggregate(
            "percentile_disc,quantile_disc,approx_percentile,approx_quantile",
            "The first value at or past a fraction of the rows.")
        .shows(BasicAggregates.over("percentile_disc(0.5) WITHIN GROUP (ORDER BY y)"), "4")
        .accumulator(
            "T, double, boolean? -> T",
            call -> new Collected(call, false, null, group -> atFraction(group, Statistics::pick)));
    family
        .aggregate("mode", "The most frequent value; in a tie, the first in order.")
        .shows(BasicAggregates.over("mode() WITHIN GROUP (ORDER BY x)"), "2")
        .accumulator(
            "T, boolean? -> T",
            call ->
                new Collected(
                    call,
                    false,
                    null,
                    group -> commonest(group.sorted(Boolean.TRUE.equals(group.setting(1))))));
  }

  private static @Nullable Object atFraction(
      Group group, BiFunction<Group, Double, @Nullable Object> choose) {
    if (!(group.setting(1) instanceof Double fraction)) {
      return null;
    }
    return choose.apply(
        group.sorted(Boolean.TRUE.equals(group.setting(2))), Percentiles.requireFraction(fraction));
  }

  private static double interpolate(Group sorted, double fraction) {
    double position = Percentiles.position(fraction, sorted.rows().length);
    double[] values = sorted.arguments()[0].doubles();
    return Percentiles.interpolate(
        values[sorted.rows()[(int) position]],
        values[sorted.rows()[(int) Math.ceil(position)]],
        position);
  }

  private static @Nullable Object pick(Group sorted, double fraction) {
    return sorted.first((int) Percentiles.rank(fraction, sorted.rows().length));
  }

  /** Where each run of equal values starts. */
  static int[] runStarts(Group sorted) {
    return IntStream.range(0, sorted.rows().length)
        .filter(position -> !sorted.equalsPrevious(position))
        .toArray();
  }

  static int runLength(Group sorted, int[] starts, int run) {
    return (run + 1 < starts.length ? starts[run + 1] : sorted.rows().length) - starts[run];
  }

  private static @Nullable Object commonest(Group sorted) {
    int[] starts = runStarts(sorted);
    int best = 0;
    for (int run = 1; run < starts.length; run++) {
      best = runLength(sorted, starts, run) > runLength(sorted, starts, best) ? run : best;
    }
    return sorted.first(starts[best]);
  }
}
