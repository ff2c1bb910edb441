package dev.anabranch.compiler.translate;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.compiler.testing.CompilerFixture;
import dev.anabranch.storage.type.DataType;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The types that a query's columns and parameters are given. */
class DerivedTypesTest {
  private static final CompilerFixture COMPILER =
      new CompilerFixture(
          """
          CREATE TABLE t AS SELECT
            1 AS i, CAST(2 AS BIGINT) AS l, CAST(3 AS DECIMAL(9, 2)) AS money,
            CAST(4 AS DECIMAL(38, 10)) AS wide, CAST(5 AS REAL) AS r, CAST(6 AS DOUBLE) AS d,
            'text' AS s, TRUE AS b, DATE '2024-01-31' AS dt, TIMESTAMP '2024-01-31 12:00:00' AS ts,
            CAST('2024-01-31 12:00:00+00' AS TIMESTAMPTZ) AS tz, ARRAY[1, 2] AS ints,
            MAP['k', 1.5] AS prices, CAST(ROW(1, 'a') AS STRUCT<x INT, y VARCHAR>) AS point
          """);

  @AfterAll
  static void close() {
    COMPILER.close();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          # Literals
          2147483647                              => INT
          2147483648                              => BIGINT
          9223372036854775808                     => DECIMAL(19,0)
          1.50                                    => DECIMAL(3,2)
          1e3                                     => DOUBLE
          'a'                                     => VARCHAR
          # Arithmetic
          i + i                                   => INT
          i + l                                   => BIGINT
          i / i                                   => INT
          l % i                                   => BIGINT
          -money                                  => DECIMAL(9,2)
          money + money                           => DECIMAL(10,2)
          money + i                               => DECIMAL(13,2)
          money * money                           => DECIMAL(18,4)
          money / money                           => DECIMAL(21,12)
          wide + wide                             => DECIMAL(38,10)
          r * r                                   => REAL
          r + d                                   => DOUBLE
          money * d                               => DOUBLE
          i + NULL                                => INT
          i + '1'                                 => INT
          # Times
          dt + 1                                  => DATE
          dt - dt                                 => INT
          ts + INTERVAL '1' DAY                   => TIMESTAMP
          tz - INTERVAL '1' MONTH                 => TIMESTAMP WITH TIME ZONE
          date_trunc('month', ts)                 => TIMESTAMP
          EXTRACT(YEAR FROM dt)                   => INT
          # Conditions
          i < d                                   => BOOLEAN
          dt = '2024-01-31'                       => BOOLEAN
          i IN (1, 2.5)                           => BOOLEAN
          s LIKE 'a%' AND b                       => BOOLEAN
          # The common type of several values
          CASE WHEN b THEN i ELSE l END           => BIGINT
          CASE WHEN b THEN NULL ELSE dt END       => DATE
          CASE i WHEN 1 THEN money ELSE i END     => DECIMAL(12,2)
          coalesce(money, d)                      => DOUBLE
          coalesce(dt, ts)                        => TIMESTAMP
          coalesce(ts, tz)                        => TIMESTAMP WITH TIME ZONE
          nullif(i, l)                            => INT
          greatest(i, l)                          => BIGINT
          # Casts and functions
          CAST(i AS NUMERIC(5, 1))                => DECIMAL(5,1)
          TRY_CAST(s AS DATE)                     => DATE
          i::BIGINT                               => BIGINT
          s || i                                  => VARCHAR
          length(s)                               => INT
          abs(money)                              => DECIMAL(9,2)
          sqrt(i)                                 => DOUBLE
          # Nested values
          ARRAY[i, l]                             => ARRAY<BIGINT>
          ints[1]                                 => INT
          prices['k']                             => DECIMAL(2,1)
          point.y                                 => VARCHAR
          # Aggregates and windows
          count(*)                                => BIGINT
          sum(i)                                  => BIGINT
          sum(l)                                  => DECIMAL(38,0)
          sum(money)                              => DECIMAL(19,2)
          avg(i)                                  => DOUBLE
          max(dt)                                 => DATE
          array_agg(s)                            => ARRAY<VARCHAR>
          sum(i) + 0.5                            => DECIMAL(21,1)
          rank() OVER (ORDER BY i)                => BIGINT
          lag(money) OVER (ORDER BY i)            => DECIMAL(9,2)
          sum(sum(i)) OVER ()                     => DECIMAL(38,0)
          # Subqueries
          (SELECT max(u.money) FROM t AS u)       => DECIMAL(9,2)
          (SELECT t.i + u.l FROM t AS u)          => BIGINT
          i = ANY (SELECT l FROM t)               => BOOLEAN
          ARRAY(SELECT dt FROM t)                 => ARRAY<DATE>
          """)
  void ofAnExpression(String expression, String type) {
    assertColumns("SELECT " + expression + " FROM t", type);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          VALUES (1, NULL), (2.5, 'a')                                 => DECIMAL(11,1), VARCHAR
          SELECT i, dt FROM t UNION SELECT l, ts FROM t                => BIGINT, TIMESTAMP
          SELECT NULL UNION ALL SELECT money FROM t                    => DECIMAL(9,2)
          SELECT * FROM (SELECT i FROM t) AS a FULL JOIN (SELECT l AS i FROM t) AS b USING (i) => BIGINT
          SELECT n, place FROM t, UNNEST(ints) WITH ORDINALITY AS u(n, place) => INT, BIGINT
          SELECT x.y FROM (SELECT point AS x FROM t) AS u              => VARCHAR
          SELECT s, sum(money) FROM t GROUP BY ROLLUP (s)              => VARCHAR, DECIMAL(19,2)
          WITH u AS (SELECT i * d AS x FROM t) SELECT x + 1 FROM u     => DOUBLE
          WITH RECURSIVE u(n) AS (SELECT l FROM t UNION ALL SELECT n + 1 FROM u WHERE n < 3) SELECT n FROM u => BIGINT
          """)
  void ofAQuery(String query, String types) {
    assertColumns(query, types);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          SELECT ?                                       => VARCHAR
          SELECT CAST(? AS DATE)                         => DATE
          SELECT l + ? FROM t                            => BIGINT
          SELECT coalesce(?, d) FROM t                   => DOUBLE
          SELECT substring(?, ?) FROM t                  => VARCHAR, BIGINT
          SELECT i FROM t WHERE ?                        => BOOLEAN
          SELECT i FROM t WHERE dt BETWEEN ? AND ?       => DATE, DATE
          SELECT i FROM t WHERE l IN (?, ?) AND s LIKE ? => BIGINT, BIGINT, VARCHAR
          SELECT i FROM t WHERE ? IN (SELECT ts FROM t)  => TIMESTAMP
          SELECT i FROM t LIMIT ?                        => BIGINT
          """)
  void ofParameters(String query, String types) {
    int count = (int) query.chars().filter(letter -> letter == '?').count();
    assertThat(text(COMPILER.parameterTypes(query, count).stream())).isEqualTo(types);
  }

  /** What is reported to the client must be what the plan computes. */
  private static void assertColumns(String query, String types) {
    BoundQuery bound = COMPILER.bind(query);
    assertThat(text(bound.columns().stream().map(column -> column.type()))).isEqualTo(types);
    assertThat(text(bound.plan().columns().stream().map(column -> column.type()))).isEqualTo(types);
    assertThat(COMPILER.rows(COMPILER.optimize(bound.plan())))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(COMPILER.rows(bound.plan()));
  }

  private static String text(Stream<DataType> types) {
    return types.map(DataType::toString).collect(joining(", "));
  }
}
