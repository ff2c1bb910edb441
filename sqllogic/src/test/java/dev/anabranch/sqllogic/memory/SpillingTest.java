package dev.anabranch.sqllogic.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Queries that need several times their memory limit must give DuckDB's rows. {@code -Dqueries=n}
 * runs more of each kind, and {@code -Dseed=n} others.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SpillingTest {
  private static final int QUERIES = Integer.getInteger("queries", 8);
  private static final long SEED = Long.getLong("seed", 1);

  private final String url = "jdbc:anabranch:mem:" + UUID.randomUUID() + "?threads=3";
  private final Database roomy = Database.open(url);
  private final Database tight = Database.open(url + "&memory_limit=3MB&debug.batch_rows=250");
  private final Database peer = duckDb();

  SpillingTest() throws SQLException {}

  static Database duckDb() throws SQLException {
    Properties settings = new Properties();
    settings.put("autoinstall_known_extensions", "false");
    settings.put("threads", "1");
    return new Database(DriverManager.getConnection("jdbc:duckdb:", settings));
  }

  @BeforeAll
  void createTables() throws SQLException {
    for (Database database : List.of(tight, peer)) {
      database.run(
          SpillingQueries.table("t", 40_000, 7919), SpillingQueries.table("u", 30_000, 10_007));
    }
  }

  @AfterAll
  void close() throws SQLException {
    try (roomy;
        tight) {
      peer.close();
    }
  }

  @Test
  void joins() throws SQLException {
    compare(SpillingQueries::join, QUERIES, false);
  }

  @Test
  void aggregates() throws SQLException {
    compare(SpillingQueries::aggregate, QUERIES, false);
  }

  @Test
  void windows() throws SQLException {
    compare(SpillingQueries::window, QUERIES, false);
  }

  @Test
  void sorts() throws SQLException {
    compare(SpillingQueries::sort, QUERIES / 2, true);
  }

  @Test
  void recursions() throws SQLException {
    compare(SpillingQueries::recursion, 1, false);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT max(t.s || u.s) FROM t JOIN u ON t.id = u.id",
        "SELECT count(*) FROM t WHERE s NOT IN (SELECT s FROM u)",
        "SELECT count(DISTINCT s), count(DISTINCT id) FROM t",
        "SELECT max(n) FROM (SELECT sum(v) OVER (ORDER BY s) AS n FROM t)"
      })
  void theLimitIsTightEnoughToSpill(String query) throws SQLException {
    assertThat(tight.rows("EXPLAIN ANALYZE " + query)).anyMatch(line -> line.contains("spilled"));
    assertThat(roomy.rows("EXPLAIN ANALYZE " + query)).noneMatch(line -> line.contains("spilled"));
  }

  private void compare(Function<SpillingQueries, String> kind, int count, boolean ordered)
      throws SQLException {
    SpillingQueries queries = new SpillingQueries(new Random(SEED));
    for (int i = 0; i < count; i++) {
      String sql = kind.apply(queries);
      List<String> expected = answer(peer, sql, ordered);
      for (Database ours : List.of(roomy, tight)) {
        List<String> actual = answer(ours, sql, ordered);
        String what = (ours.equals(tight) ? "with little memory: " : "") + sql;
        int same =
            (int)
                IntStream.range(0, Math.min(actual.size(), expected.size()))
                    .takeWhile(row -> actual.get(row).equals(expected.get(row)))
                    .count();
        assertThat(actual.stream().skip(same).limit(3))
            .as(what)
            .isEqualTo(expected.stream().skip(same).limit(3).toList());
      }
    }
  }

  private static List<String> answer(Database database, String sql, boolean ordered) {
    try {
      List<String> rows = database.rows(sql);
      return ordered ? rows : rows.stream().sorted().toList();
    } catch (SQLException e) {
      throw new AssertionError(sql, e);
    }
  }
}
