package dev.anabranch.sqllogic.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.compiler.testing.QueryGenerator;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;

/**
 * Random queries must give DuckDB's rows. {@code -Dqueries=n} runs more of them, and {@code
 * -Dseed=n} others.
 */
class GeneratedQueryTest {
  private static final int QUERIES = Integer.getInteger("queries", 200);
  private static final long SEED = Long.getLong("seed", 1);
  private static final int QUERIES_FOR_EACH_SEED = 100;

  private final List<String> differences = new ArrayList<>();
  private int compared;

  @Test
  void answersAsDuckDbDoes() throws SQLException {
    for (int i = 0; i < QUERIES / QUERIES_FOR_EACH_SEED; i++) {
      compare(SEED + i);
    }
    differences.sort(Comparator.comparingInt(String::length));
    assertThat(differences.stream().limit(5))
        .as("the shortest of %d differences in %d queries", differences.size(), compared)
        .isEmpty();
    assertThat(compared).as("queries that DuckDB answers").isGreaterThan(QUERIES * 9 / 10);
  }

  private void compare(long seed) throws SQLException {
    QueryGenerator generator = new QueryGenerator(seed);
    List<String> tables = generator.tables();
    try (QueryFixture ours = QueryFixture.open(tables.toArray(String[]::new));
        QueryFixture peer = duckDb()) {
      for (String sql : tables) {
        peer.rows(sql);
      }
      for (int i = 0; i < QUERIES_FOR_EACH_SEED; i++) {
        String sql = generator.query();
        List<String> expected = answer(peer, sql);
        if (!isError(expected)) {
          compared++;
          List<String> actual = answer(ours, sql);
          if (!actual.equals(expected)) {
            differences.add(
                "%nseed %d: %s%nDuckDB: %s%nours:   %s%n".formatted(seed, sql, expected, actual));
          }
        }
      }
    }
  }

  private static QueryFixture duckDb() throws SQLException {
    Properties settings = new Properties();
    settings.put("autoinstall_known_extensions", "false");
    settings.put("threads", "1");
    QueryFixture peer = new QueryFixture(DriverManager.getConnection("jdbc:duckdb:", settings));
    peer.rows("SET integer_division = true");
    return peer;
  }

  private static List<String> answer(QueryFixture database, String sql) {
    try {
      return database.rows(sql).stream().sorted().toList();
    } catch (SQLException e) {
      return List.of("error", String.valueOf(e.getMessage()));
    }
  }

  private static boolean isError(List<String> answer) {
    return answer.indexOf("error") == 0;
  }
}
