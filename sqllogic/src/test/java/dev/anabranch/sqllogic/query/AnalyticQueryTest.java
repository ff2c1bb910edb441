package dev.anabranch.sqllogic.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** As-of joins, pivots and time functions over random tables, against DuckDB. */
class AnalyticQueryTest {
  private static final int TABLES = 12;

  @Test
  void asofJoinsAgree() throws SQLException {
    compare(
        random ->
            "SELECT l.*, r.* FROM l ASOF %s JOIN %s r ON %s l.t %s r.t WHERE %s"
                .formatted(
                    pick(random, "", "LEFT"),
                    // Equally near rows would leave the choice open.
                    "(SELECT max(k) AS k, t, max(v) AS v FROM r GROUP BY t)",
                    pick(random, "", "l.k = r.k AND", "r.k % 2 = l.k % 2 AND"),
                    pick(random, ">=", ">", "<=", "<"),
                    pick(random, "true", "l.v > 4", "r.v IS NULL", "l.k = 1 AND r.v < l.v")));
  }

  @Test
  void pivotsAgree() throws SQLException {
    compare(
        random ->
            "SELECT * FROM (SELECT k, t %% 3 AS c, v FROM l) PIVOT (%s FOR %s)"
                .formatted(
                    pick(random, "sum(v)", "count(*)", "min(v) AS a, count(DISTINCT v) AS b"),
                    pick(random, "c IN (0, 2, 7)", "k IN (3, 1)", "c IN (1, 0) k IN (0, 2)")));
  }

  @Test
  void unpivotsAgree() throws SQLException {
    compare(
        random ->
            "SELECT * FROM l UNPIVOT %s (x FOR name IN (%s))"
                .formatted(
                    pick(random, "", "INCLUDE NULLS"), pick(random, "v", "v, k", "t, k AS z, v")));
  }

  @Test
  void timeFunctionsAgree() throws SQLException {
    compare(
        random -> {
          String time =
              "(TIMESTAMP '1998-12-28 00:00:00' + (t * 977 + v) * INTERVAL '%d' MINUTE)"
                  .formatted(1 + random.nextInt(200));
          String format =
              pick(random, "%Y-%m-%d %H:%M:%S.%f", "%a %-d %b %y %I:%M %p", "%A %B %d %Y", "%Y %j");
          String width = pick(random, "'7' DAY", "'25' MINUTE", "'5' MONTH", "'1' YEAR");
          return "SELECT strftime(x, '%1$s %%u %%w %%G %%V'), strptime(strftime(x, '%1$s'), '%1$s')::text, time_bucket(INTERVAL %2$s, x)::text FROM (SELECT %3$s AS x FROM l)"
              .formatted(format, width, time);
        });
  }

  private static void compare(Function<Random, String> queries) throws SQLException {
    try (QueryFixture ours = QueryFixture.open();
        QueryFixture oracle = new QueryFixture(DriverManager.getConnection("jdbc:duckdb:"))) {
      for (int seed = 0; seed < TABLES; seed++) {
        Random random = new Random(seed);
        for (String table : List.of("l", "r")) {
          String create = "CREATE OR REPLACE TABLE %s AS %s".formatted(table, rows(random));
          ours.rows(create);
          oracle.rows(create);
        }
        for (int i = 0; i < 8; i++) {
          String query = queries.apply(random);
          assertThat(ours.rows(query))
              .as("seed %d: %s", seed, query)
              .containsExactlyInAnyOrderElementsOf(oracle.rows(query));
        }
      }
    }
  }

  private static String rows(Random random) {
    StringJoiner rows =
        new StringJoiner(", ", "SELECT * FROM (VALUES (0, 0, 0), ", ") t (k, t, v)");
    for (int count = 1 + random.nextInt(60); count > 0; count--) {
      rows.add("(%s, %s, %s)".formatted(value(random, 4), value(random, 30), value(random, 10)));
    }
    return rows.toString();
  }

  private static String value(Random random, int bound) {
    return random.nextInt(8) == 0 ? "NULL" : Integer.toString(random.nextInt(bound));
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
