package dev.anabranch.sqllogic.query;

import static java.math.MathContext.DECIMAL128;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Statistics of doubles of every magnitude, against exact arithmetic. */
class StatisticsRangeTest {
  private static final int SAMPLES = 24;
  private static final int ROWS = 40;
  private static final int[] EXPONENTS = {-300, -200, -160, -80, -45, 0, 45, 80, 160, 200, 307};

  private record Exact(
      BigDecimal meanY, BigDecimal meanX, BigDecimal yy, BigDecimal xx, BigDecimal xy) {}

  private static final Map<String, Function<Exact, BigDecimal>> STATISTICS =
      Map.of(
          "avg(x)", Exact::meanX,
          "regr_avgy(y, x)", Exact::meanY,
          "var_pop(x)", s -> over(s.xx(), ROWS),
          "stddev_samp(y)", s -> over(s.yy(), ROWS - 1).sqrt(DECIMAL128),
          "covar_samp(y, x)", s -> over(s.xy(), ROWS - 1),
          "corr(y, x)", s -> s.xy().divide(s.xx().multiply(s.yy()).sqrt(DECIMAL128), DECIMAL128),
          "regr_r2(y, x)", s -> s.xy().pow(2).divide(s.xx().multiply(s.yy()), DECIMAL128),
          "regr_slope(y, x)", s -> s.xy().divide(s.xx(), DECIMAL128),
          "regr_intercept(y, x)",
              s -> s.meanY().subtract(s.meanX().multiply(s.xy()).divide(s.xx(), DECIMAL128)),
          "regr_syy(y, x)", Exact::yy);

  @Test
  void aStatisticIsRightOrOutOfRange() throws SQLException {
    Random random = new Random(1);
    try (Connection connection = DriverManager.getConnection("jdbc:anabranch:mem:")) {
      connection
          .createStatement()
          .execute("CREATE TABLE t (sample INT, n INT, y DOUBLE, x DOUBLE)");
      List<Exact> samples = new ArrayList<>();
      try (PreparedStatement insert =
          connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?, ?)")) {
        for (int sample = 0; sample < SAMPLES; sample++) {
          double[] y = values(random);
          double[] x = values(random);
          for (int row = 0; row < ROWS; row++) {
            insert.setInt(1, sample);
            insert.setInt(2, row);
            insert.setDouble(3, y[row]);
            insert.setDouble(4, x[row]);
            insert.addBatch();
          }
          samples.add(new Exact(mean(y), mean(x), products(y, y), products(x, x), products(x, y)));
        }
        insert.executeBatch();
      }
      for (Map.Entry<String, Function<Exact, BigDecimal>> statistic : STATISTICS.entrySet()) {
        // A sliding frame merges partial states, where a plain aggregate adds row after row.
        for (String form :
            List.of(
                "SELECT %s FROM t WHERE sample = ?",
                "SELECT %s OVER (ORDER BY n ROWS BETWEEN 99 PRECEDING AND 99 FOLLOWING) FROM t WHERE sample = ?")) {
          String sql = form.formatted(statistic.getKey());
          try (PreparedStatement query = connection.prepareStatement(sql)) {
            for (int sample = 0; sample < SAMPLES; sample++) {
              query.setInt(1, sample);
              check(query, statistic.getValue().apply(samples.get(sample)), sql + " " + sample);
            }
          }
        }
      }
    }
  }

  private static void check(PreparedStatement query, BigDecimal exact, String name) {
    double expected = exact.doubleValue();
    boolean fits = Double.isFinite(expected) && (expected != 0 || exact.signum() == 0);
    try (ResultSet result = query.executeQuery()) {
      assertThat(result.next() && fits).as(name).isTrue();
      assertThat(result.getDouble(1))
          .as(name)
          .isCloseTo(expected, within(Math.abs(expected) * 1e-10 + Double.MIN_VALUE));
    } catch (SQLException e) {
      assertThat(e.getSQLState()).as(name).isEqualTo(fits ? "an answer" : "22003");
    }
  }

  /** Mostly of one magnitude, with some zeros and some of another. */
  private static double[] values(Random random) {
    double usual = Math.pow(10, EXPONENTS[random.nextInt(EXPONENTS.length)]);
    double other = Math.min(usual * 1e3, Math.pow(10, EXPONENTS[random.nextInt(EXPONENTS.length)]));
    double[] values = new double[ROWS];
    for (int row = 0; row < ROWS; row++) {
      int choice = random.nextInt(8);
      values[row] =
          choice == 0 ? 0 : (random.nextDouble() * 15 - 3) * (choice == 1 ? other : usual);
    }
    return values;
  }

  private static BigDecimal mean(double[] values) {
    BigDecimal sum = BigDecimal.ZERO;
    for (double value : values) {
      sum = sum.add(new BigDecimal(value));
    }
    return over(sum, values.length);
  }

  private static BigDecimal products(double[] left, double[] right) {
    BigDecimal meanLeft = mean(left);
    BigDecimal meanRight = mean(right);
    BigDecimal sum = BigDecimal.ZERO;
    for (int row = 0; row < ROWS; row++) {
      sum =
          sum.add(
              new BigDecimal(left[row])
                  .subtract(meanLeft)
                  .multiply(new BigDecimal(right[row]).subtract(meanRight)),
              DECIMAL128);
    }
    return sum;
  }

  private static BigDecimal over(BigDecimal value, int count) {
    return value.divide(BigDecimal.valueOf(count), DECIMAL128);
  }
}
