package dev.anabranch.sqllogic.memory;

import java.util.List;
import java.util.Random;

/** Random queries that hold most of a table's rows at some step, in SQL that DuckDB reads too. */
record SpillingQueries(Random random) {
  /** {@code skew} is 7 in half of the rows, and {@code wide} needs more than 64 bits. */
  static String table(String name, int rows, int factor) {
    return """
        CREATE TABLE %s AS SELECT i AS id,
          CASE WHEN i %% 13 <> 0 THEN r %% 9000 END AS k,
          CASE WHEN r %% 2 = 0 THEN 7 ELSE r END AS skew,
          r %% 3 AS few,
          CASE WHEN i %% 11 <> 0 THEN 'a text of some length ' || (r %% 20000) END AS s,
          CAST(r %% 15000 - 7000 AS DECIMAL(18, 2)) * CAST(10000000000000000 AS DECIMAL(19)) AS wide,
          CASE WHEN r %% 5 <> 0 THEN r %% 1000 - 300 END AS v
        FROM (SELECT i, i * %d %% 100003 AS r FROM generate_series(1, %d) g(i)) numbers"""
        .formatted(name, factor, rows);
  }

  String join() {
    String key = any("k", "s", "wide", "id");
    String on =
        "t.%1$s = u.%1$s".formatted(key) + any("", "", " AND t.v < u.v", " AND t.few = u.few");
    String outer = any("LEFT", "RIGHT", "FULL");
    String notIn = "SELECT id, %1$s NOT IN (SELECT %1$s FROM u WHERE %2$s) FROM t";
    return any(
        "SELECT t.id, t.s, u.id, u.s FROM t JOIN u ON " + on,
        "SELECT t.id, t.s, u.id, u.s FROM t %s JOIN u ON %s".formatted(outer, on),
        "SELECT t.id, u.id, u.s FROM t %s JOIN u ON t.id = u.skew AND t.s > u.s".formatted(outer),
        "SELECT t.id, u.id, t.s FROM t %s JOIN u ON t.skew = u.id".formatted(outer),
        "SELECT id, s FROM t WHERE %s EXISTS (SELECT 1 FROM u WHERE %s)"
            .formatted(any("", "NOT"), on),
        notIn.formatted(key, any("few < 3", key + " IS NOT NULL")),
        "SELECT id, s IN (SELECT s FROM u WHERE u.few = t.few) FROM t",
        "SELECT id, (SELECT u.s FROM u WHERE u.id = t.k) FROM t");
  }

  String aggregate() {
    String keys = any("id", "s", "skew", "k, s", "wide, few", "few", "ROLLUP (few, s)", "()");
    String calls = call() + ", " + call() + ", " + call();
    String shown = keys.replaceAll("ROLLUP|[()]", "");
    return "SELECT %s FROM t GROUP BY %s"
        .formatted(shown.isEmpty() ? calls : shown + ", " + calls, keys);
  }

  private String call() {
    return any(
        "count(*)",
        "sum(wide)",
        "max(s)",
        "count(DISTINCT s)",
        "count(DISTINCT id) FILTER (WHERE v > 0)",
        "sum(DISTINCT skew)",
        "count(DISTINCT wide)",
        "any_value(s ORDER BY id DESC)",
        "max_by(s, id)");
  }

  String window() {
    String partition = any("", "", "PARTITION BY few", "PARTITION BY skew", "PARTITION BY k");
    return "SELECT id, %s, %s FROM t".formatted(windowCall(partition), windowCall(partition));
  }

  private String windowCall(String partition) {
    String unique = partition + " ORDER BY s NULLS FIRST, id";
    String tied = partition + " ORDER BY k " + any("ASC NULLS LAST", "DESC NULLS FIRST");
    String nulls = any("", " IGNORE NULLS");
    String aggregate = any("sum(v)", "max(s)", "count(v) FILTER (WHERE few = 1)", "min(wide)");
    return any(
        "%s OVER (%s)".formatted(any("row_number()", "ntile(77)"), unique),
        "%s OVER (%s)".formatted(any("rank()", "dense_rank()"), tied),
        "CAST(floor(1024 * %s OVER (%s)) AS INT)"
            .formatted(any("cume_dist()", "percent_rank()"), tied),
        "%s(v, %s, -1%s) OVER (%s)".formatted(any("lag", "lead"), distance(), nulls, unique),
        "%s%s) OVER (%s ROWS %s)"
            .formatted(
                any("first_value(s", "last_value(v", "nth_value(v, 300"), nulls, unique, frame()),
        "%s OVER (%s)".formatted(aggregate, any(partition, tied)),
        "%s OVER (%s ROWS %s %s)"
            .formatted(aggregate, unique, frame(), any("", "EXCLUDE CURRENT ROW")),
        "%s OVER (%s %s %s %s)"
            .formatted(
                aggregate,
                tied,
                any("RANGE", "GROUPS"),
                frame(),
                any("", "EXCLUDE GROUP", "EXCLUDE TIES")));
  }

  private String frame() {
    return "BETWEEN %s AND %s"
        .formatted(
            any("UNBOUNDED PRECEDING", distance() + " PRECEDING", "CURRENT ROW"),
            any("UNBOUNDED FOLLOWING", distance() + " FOLLOWING", "CURRENT ROW"));
  }

  private String distance() {
    return any("1", "30", "700", "5000");
  }

  /** The order of its rows is part of the answer. */
  String sort() {
    String direction = any(" NULLS FIRST", " DESC NULLS LAST");
    return "SELECT id, s, repeat(s, %s) FROM t ORDER BY %s, id %s"
        .formatted(
            any("0", "8"),
            any("s", "wide", "few, v", "skew, s", "[few, id % 7]") + direction,
            any("", "", "LIMIT 20000 OFFSET 5", "LIMIT 10"));
  }

  String recursion() {
    return """
        WITH RECURSIVE reach(n, s) AS (
          SELECT id, s FROM t WHERE id < %s
          UNION SELECT (n * step + few) %% 30011, u.s FROM reach JOIN u ON u.id = n %% 20000 + 1, (VALUES (2), (3), (5), (11), (17)) steps(step))
        SELECT count(*), sum(n), count(s) FROM reach"""
        .formatted(any("1000", "20000"));
  }

  private String any(String... choices) {
    return List.of(choices).get(random.nextInt(choices.length));
  }
}
