package dev.anabranch.sqllogic.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A prepared query answers as its text does with the values written in, whatever ran before. */
class GenericPlanTest {
  private record Value(Object object, String sql) {}

  private static final List<Value> VALUES =
      List.of(
          new Value(null, "NULL"),
          new Value(1, "1"),
          new Value(2, "2"),
          new Value((short) 0, "0"),
          new Value(2L, "CAST(2 AS BIGINT)"),
          new Value(5_000_000_000L, "5000000000"),
          new Value(new BigDecimal("2.50"), "2.50"),
          new Value(new BigDecimal("1.01"), "1.01"),
          new Value(new BigDecimal("12345.01"), "12345.01"),
          new Value(new BigDecimal("1.005"), "1.005"),
          new Value(2.5, "2.5e0"),
          new Value("one", "'one'"),
          new Value("one more", "'one more'"),
          new Value("t%", "'t%'"),
          new Value("2", "'2'"),
          new Value("2.5", "'2.5'"),
          new Value("2024-02-01", "'2024-02-01'"),
          new Value("{1,2}", "'{1,2}'"),
          new Value("1 month", "'1 month'"),
          new Value(true, "TRUE"),
          new Value(new byte[] {1}, "X'01'"),
          new Value(new byte[] {2}, "X'02'"),
          new Value(LocalDate.of(2024, 1, 1), "DATE '2024-01-01'"),
          new Value(LocalDateTime.of(2024, 1, 1, 12, 0), "TIMESTAMP '2024-01-01 12:00:00'"));

  private static QueryFixture database;

  @BeforeAll
  static void open() throws SQLException {
    database =
        QueryFixture.open(
            "CREATE TABLE t (id INT PRIMARY KEY, price DECIMAL(5,2), day DATE, name VARCHAR(3), raw VARBINARY)",
            "INSERT INTO t VALUES (1, 1.01, '2024-01-01', 'one', X'01'), (2, 2.50, '2024-02-01', 'two', X'02'), (3, NULL, NULL, NULL, NULL)");
  }

  @AfterAll
  static void close() throws SQLException {
    database.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT ?",
        "SELECT typeof(?)",
        "SELECT coalesce(?, 1) / 2",
        "SELECT id FROM t WHERE id = ?",
        "SELECT id FROM t WHERE price BETWEEN ? AND ?",
        "SELECT id FROM t WHERE day >= ?",
        "SELECT id FROM t WHERE name = ? OR name LIKE ?",
        "SELECT id FROM t WHERE raw = ?",
        "SELECT id FROM t WHERE ? IS NULL OR id = ?",
        "SELECT id FROM t WHERE id IN (?, ?, 3)",
        "SELECT id FROM t WHERE price NOT IN (?, ?)",
        "SELECT id FROM t WHERE ? IN (id, 2)",
        "SELECT id FROM t WHERE id = ANY (?)",
        "SELECT price / ? FROM t",
        "SELECT round(price, ?) FROM t",
        "SELECT CAST(? AS DECIMAL)",
        "SELECT day + CAST(? AS INTERVAL) FROM t",
        "SELECT ARRAY[id] || ? FROM t",
        "SELECT id FROM t ORDER BY id LIMIT ? OFFSET ?",
        "SELECT sum(id) OVER (ORDER BY id ROWS ? PRECEDING) FROM t",
        "SELECT DISTINCT id + ? FROM t ORDER BY id + ?",
        "SELECT id + ? FROM t GROUP BY ROLLUP (id, 1)",
        "WITH c AS (SELECT id FROM t WHERE price > ?) SELECT a.id FROM c a JOIN c b ON a.id = b.id",
        "SELECT t.id, u.name FROM t LEFT JOIN t u ON u.id = t.id + 1 WHERE t.id = ?",
        "SELECT * FROM (VALUES (?), (?)) v"
      })
  void answersAsLiteralsDo(String sql) throws SQLException {
    Random random = new Random(sql.hashCode());
    String[] parts = sql.split("\\?", -1);
    try (PreparedStatement prepared = database.connection().prepareStatement(sql);
        Statement plain = database.connection().createStatement()) {
      for (int run = 0; run < 2 * VALUES.size(); run++) {
        StringBuilder written = new StringBuilder(parts[0]);
        int first = run % VALUES.size();
        for (int i = 1; i < parts.length; i++) {
          // Neighbours in the list are of like types, so that most statements are valid.
          Value value = VALUES.get(i == 1 ? first : (first + random.nextInt(3)) % VALUES.size());
          prepared.setObject(i, value.object());
          written.append(value.sql()).append(parts[i]);
        }
        assertThat(outcome(prepared::executeQuery))
            .as(written.toString())
            .isEqualTo(outcome(() -> plain.executeQuery(written.toString())));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"id", "name", "price"})
  void aLongListAnswersAsLiteralsDo(String column) throws SQLException {
    String sql = "SELECT id, %1$s NOT IN (%2$s) FROM t WHERE %1$s IN (%2$s) OR id = 3";
    List<List<Object>> lists =
        List.of(
            List.of(1, 7),
            List.of(7, 2),
            List.of(2L, 5_000_000_000L),
            List.of(1L, 9L),
            List.of("one", "three"),
            List.of("x", "two"),
            List.of("1", "2.5"));
    try (PreparedStatement prepared =
            database.connection().prepareStatement(sql.formatted(column, "?" + ", ?".repeat(39)));
        Statement plain = database.connection().createStatement()) {
      for (List<Object> values : lists) {
        for (int i = 0; i < 80; i++) {
          prepared.setObject(i + 1, values.get(i % 2));
        }
        String literals =
            values.stream()
                .map(value -> value instanceof String ? "'" + value + "'" : value.toString())
                .collect(Collectors.joining(", "));
        assertThat(outcome(prepared::executeQuery))
            .as(literals)
            .isEqualTo(outcome(() -> plain.executeQuery(sql.formatted(column, literals))));
      }
    }
  }

  @Test
  void aDurationsHoursDecideTheTypeOfADateAfterIt() throws SQLException {
    try (PreparedStatement prepared =
        database.connection().prepareStatement("SELECT day + ? FROM t WHERE id = 1")) {
      prepared.setObject(1, Duration.ofDays(1));
      assertThat(outcome(prepared::executeQuery)).containsExactly("DATE 2024-01-02");
      prepared.setObject(1, Duration.ofHours(1));
      assertThat(outcome(prepared::executeQuery)).containsExactly("TIMESTAMP 2024-01-01 01:00:00");
    }
  }

  private interface Query {
    ResultSet run() throws SQLException;
  }

  private static List<String> outcome(Query query) {
    List<String> rows = new ArrayList<>();
    try (ResultSet result = query.run()) {
      ResultSetMetaData columns = result.getMetaData();
      while (result.next()) {
        StringJoiner row = new StringJoiner(" | ");
        for (int i = 1; i <= columns.getColumnCount(); i++) {
          row.add(columns.getColumnTypeName(i) + " " + result.getString(i));
        }
        rows.add(row.toString());
      }
      return rows.stream().sorted().toList();
    } catch (SQLException e) {
      assertThat(e.getSQLState()).as(e.getMessage()).doesNotStartWith("XX");
      return List.of("error");
    }
  }
}
