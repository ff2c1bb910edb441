package dev.anabranch.sqllogic.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The mechanisms that only a large input switches on must give DuckDB's rows: with one thread, with
 * 32, and with so little memory that they have to give way halfway.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ManyRowsTest {
  private static final String TABLE =
      """
      CREATE TABLE t AS
      SELECT i AS id, NULLIF(i * 7919 % 250007, 5) AS k, CAST(i * 31 % 1000 AS INT) AS g, i * 7 % 3 AS few,
        CASE WHEN i % 97 > 0 THEN 'https://example.org/' || (i * 104729 % 200003) END AS s, 'é' || (i % 7) AS tag,
        CASE WHEN i % 50021 = 0 THEN CAST('NaN' AS DOUBLE) WHEN i % 89 > 0 THEN CAST(i * 13 % 5003 - 2000 AS DOUBLE) END AS x,
        DATE '2020-01-01' + CAST(i / 300 AS INT) AS d, TIMESTAMP '1969-12-01 00:00:00' + i * INTERVAL '97' SECOND AS ts,
        CAST(i * 17 % 1009 AS DECIMAL(38, 0)) * 100000000000000000 AS wide
      FROM (SELECT CAST(n AS BIGINT) AS i FROM generate_series(1, 300000) AS s (n)) AS s""";

  private final String url = "jdbc:anabranch:mem:" + UUID.randomUUID();
  private final Database alone = Database.open(url + "?threads=1");
  private final Database crowded = Database.open(url + "?threads=32");
  private final Database tight = Database.open(url + "?threads=2&memory_limit=48MB");
  private final Database peer = SpillingTest.duckDb();

  ManyRowsTest() throws SQLException {}

  @BeforeAll
  void createTable() throws SQLException {
    peer.run(
        "SET integer_division = true",
        "SET default_null_order = 'nulls_last_on_asc_first_on_desc'");
    for (Database database : List.of(alone, peer)) {
      database.run(
          TABLE,
          "DELETE FROM t WHERE id % 1001 = 0",
          "UPDATE t SET g = 1000 WHERE id IN (7, 299999)");
    }
  }

  @AfterAll
  void close() throws SQLException {
    try (alone;
        crowded;
        tight) {
      peer.close();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*), sum(n * k), sum(total), max(s) FROM (SELECT k, s, count(*) AS n, sum(g) AS total FROM t GROUP BY k, s) AS a",
        "SELECT count(*), sum(n), max(w) FROM (SELECT s, count(*) AS n, max(wide) AS w FROM t CROSS JOIN generate_series(1, 8) AS r (r) GROUP BY s) AS a",
        "SELECT count(DISTINCT k), count(DISTINCT s), sum(DISTINCT g), count(*), count(DISTINCT g) FILTER (WHERE few = 1) FROM t",
        "SELECT few, few = 1 AS one, count(DISTINCT few), count(DISTINCT s), sum(g) FILTER (WHERE few = 1), min(s) FROM t GROUP BY 1, 2 ORDER BY 1",
        "SELECT tag, few, count(*), sum(g), min(s), avg(g), count(x) FROM t GROUP BY CUBE (tag, few) ORDER BY 1, 2",
        "SELECT few, median(x), percentile_cont(0.25) WITHIN GROUP (ORDER BY k DESC), percentile_disc(0.9) WITHIN GROUP (ORDER BY d) FROM t GROUP BY 1 ORDER BY 1",
        "SELECT g, g - 1, g / 7, sum(k + 1), sum(k - 2), sum(3 + k), sum(CASE WHEN few = 1 THEN k END) FROM t GROUP BY 1, 2, 3 ORDER BY 1",
        "SELECT count(*), sum(id) FROM (SELECT id, row_number() OVER (PARTITION BY g ORDER BY x DESC, id) AS n FROM t) AS a WHERE n <= 3",
        "SELECT count(*), sum(id) FROM (SELECT id, rank() OVER (PARTITION BY tag ORDER BY s) AS n FROM t) AS a WHERE n < 5",
        "SELECT count(*), sum(id) FROM (SELECT id, dense_rank() OVER (ORDER BY wide DESC) AS n FROM t) AS a WHERE n = 2",
        "SELECT sum(id - earlier), sum(total) FROM (SELECT id, lag(id) OVER w AS earlier, sum(g) OVER w AS total FROM t WINDOW w AS (PARTITION BY s ORDER BY id)) AS a",
        "SELECT sum(n * g) FROM (SELECT g, row_number() OVER (PARTITION BY few ORDER BY k, id) AS n FROM t) AS a",
        "SELECT id, s, tag, g FROM t WHERE few = 1 ORDER BY x DESC, id LIMIT 12 OFFSET 2",
        "SELECT id, s, tag FROM t ORDER BY g + 1 DESC, d DESC, id LIMIT 5",
        "SELECT id FROM t ORDER BY s NULLS FIRST, id DESC LIMIT 3100",
        "SELECT id, s FROM t ORDER BY s DESC NULLS LAST, id LIMIT 10",
        "SELECT a.id, b.s FROM t AS a LEFT JOIN t AS b ON a.id = b.k AND b.few = 0 ORDER BY a.d DESC, 1, 2 LIMIT 400",
        "SELECT count(*), max(b.s), sum(a.g * b.g) FROM t AS a JOIN t AS b ON a.k = b.id",
        "SELECT count(*), max(b.tag) FROM t AS a JOIN t AS b ON a.s = b.s AND b.few = 2",
        "SELECT CAST(date_trunc('month', ts) AS DATE), CAST(min(date_trunc('week', ts)) AS DATE), count(DISTINCT date_trunc('hour', ts)), CAST(max(date_trunc('quarter', d)) AS DATE) FROM t GROUP BY 1 ORDER BY 1"
      })
  void theRowsAreDuckDbs(String query) throws SQLException {
    List<String> expected = peer.rows(query);
    assertThat(alone.rows(query)).as("one thread").isEqualTo(expected);
    assertThat(crowded.rows(query)).as("32 threads").isEqualTo(expected);
    assertThat(tight.rows(query)).as("little memory").isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"few DESC", "d DESC", "tag"})
  void pagesBreakTiesAsAWholeSortDoes(String order) throws SQLException {
    String query = "SELECT id, s, tag, ts FROM t ORDER BY " + order;
    List<String> all =
        alone.rows("SELECT id, s, tag, ts FROM t ORDER BY " + order + " LIMIT 40000");
    for (Database database : List.of(alone, crowded)) {
      assertThat(database.rows(query + " LIMIT 10 OFFSET 10")).isEqualTo(all.subList(10, 20));
      assertThat(database.rows(query + " LIMIT 5 OFFSET 400")).isEqualTo(all.subList(400, 405));
    }
  }

  @Test
  void aWideTopNFindsItsRowsFirstAndSkipsRowGroups() throws SQLException {
    assertThat(
            String.join(
                "\n", alone.rows("EXPLAIN ANALYZE SELECT * FROM t ORDER BY ts DESC LIMIT 3")))
        .contains("Join semi on _file = _file AND _pos = _pos")
        .containsPattern("\\[ts, _file, _pos].*\\n.*row groups: 1 read, 2 skipped");
  }

  @Test
  void aSortedWriteGivesTheSameFileOnAnyNumberOfThreads() throws SQLException {
    String rows =
        " AS SELECT id, ARRAY[s, tag] AS texts, ROW(k, x) AS pair, s, wide FROM t ORDER BY s, id";
    alone.run("CREATE TABLE by_one" + rows);
    crowded.run("CREATE TABLE by_many" + rows);
    assertThat(alone.rows("SELECT * FROM by_one EXCEPT ALL SELECT * FROM by_many")).isEmpty();
    String file = "SELECT record_count, file_size_in_bytes FROM table_files";
    assertThat(alone.rows(file + "('by_many')")).isEqualTo(alone.rows(file + "('by_one')"));
  }

  @Test
  void largeArrayGroupsSpill() throws SQLException {
    String query =
        "SELECT sum(cardinality(a)) FROM (SELECT array_agg(i) AS a FROM generate_series(1, 3000000) AS s (i) GROUP BY i % 100) AS t";
    try (Database small = Database.open(url + "?threads=2&memory_limit=8MB")) {
      assertThat(small.rows(query)).containsExactly("3000000");
    }
  }

  @Test
  void oneLargeMedianSpills() throws SQLException {
    String query =
        "SELECT median(CAST(i AS BIGINT) * 7919 % 1000003) FROM generate_series(1, 1000002) AS s (i)";
    try (Database small = Database.open(url + "?threads=2&memory_limit=4MB")) {
      assertThat(small.rows(query)).containsExactly("500001.5");
    }
  }
}
