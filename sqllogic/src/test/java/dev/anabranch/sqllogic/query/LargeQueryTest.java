package dev.anabranch.sqllogic.query;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Statements as long and as deep as programs generate them. */
class LargeQueryTest {
  private static QueryFixture database;

  @BeforeAll
  static void open() throws SQLException {
    database = QueryFixture.open("CREATE TABLE t (n INT)", "INSERT INTO t VALUES (1), (2), (3)");
  }

  @AfterAll
  static void close() throws SQLException {
    database.close();
  }

  private static String repeat(int count, String separator, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(joining(separator));
  }

  @Test
  void readsLongLists() throws SQLException {
    String items = repeat(100_000, ",", i -> Integer.toString(3 - 2 * i));
    assertThat(database.rows("SELECT sum(n) FROM t WHERE n IN (" + items + ")"))
        .containsExactly("4");
    String rows = repeat(100_000, ",", i -> "(" + -i + ", 'x')");
    assertThat(database.rows("SELECT count(b), min(a) FROM (VALUES " + rows + ") v (a, b)"))
        .containsExactly("100000 | -99999");
  }

  @Test
  void readsLongChains() throws SQLException {
    assertThat(
            database.rows(
                "SELECT count(*) FROM t WHERE " + repeat(5000, " OR ", i -> "n = " + (i + 2))))
        .containsExactly("2");
    assertThat(
            database.rows(
                "SELECT count(*) FROM (" + repeat(1000, " UNION ", i -> "SELECT " + i / 2) + ")"))
        .containsExactly("500");
    assertThat(
            database.rows(
                "SELECT max(CASE n "
                    + repeat(2000, " ", i -> "WHEN " + i + " THEN " + -i)
                    + " END) FROM t"))
        .containsExactly("-1");
  }

  @Test
  void joinsManyTables() throws SQLException {
    String joins = repeat(63, " ", i -> "JOIN t t%d ON t%d.n = t%d.n".formatted(i + 1, i, i + 1));
    assertThat(database.rows("SELECT sum(t63.n) FROM t t0 " + joins)).containsExactly("6");
  }

  @Test
  void nestsUpToTheLimit() throws SQLException {
    assertThat(database.rows("SELECT max(n" + " + 1".repeat(480) + ") FROM t"))
        .containsExactly("483");
    assertThat(database.rows("SELECT max(" + "abs(".repeat(80) + "n" + ")".repeat(81) + " FROM t"))
        .containsExactly("3");
    assertThat(
            database.rows(
                "SELECT max(n) FROM " + "(SELECT n FROM ".repeat(100) + "t" + ")".repeat(100)))
        .containsExactly("3");
  }

  static Stream<String> tooDeep() {
    return Stream.of(
        "SELECT n" + " + 1".repeat(50_000) + " FROM t",
        "SELECT " + "NOT ".repeat(600) + "true",
        "SELECT n FROM " + "(SELECT n FROM ".repeat(200) + "t" + ")".repeat(200),
        "SELECT " + "(SELECT ".repeat(200) + "1" + ")".repeat(200),
        "SELECT 1" + " EXCEPT SELECT 2".repeat(5000),
        "SELECT 1 FROM " + repeat(2000, ",", i -> "t t" + i),
        "WITH c0 AS (TABLE t), "
            + repeat(2000, ",", i -> "c%d AS (SELECT n + 1 AS n FROM c%d)".formatted(i + 1, i))
            + " TABLE c2000",
        "SELECT n"
            + " BETWEEN false AND true".repeat(60).replaceFirst("false AND true", "1 AND 2")
            + " FROM t");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("tooDeep")
  void refusesWhatIsTooComplex(String sql) {
    assertThatThrownBy(() -> database.rows(sql))
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("54001"));
  }
}
