package dev.anabranch.sqllogic.benchmark;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A set of tables and queries. The build unpacks the texts of TPC's queries onto the class path.
 */
@SuppressWarnings("ImmutableEnumChecker") // The sets are unmodifiable.
enum Suite {
  TPCH(22, Set.of()),
  TPCDS(99, Set.of(14, 23, 24, 39)),
  H2O(0, Set.of()),
  WEBLOG(0, Set.of());

  /** Of the largest tables of our own suites, at scale 1. */
  private static final int ROWS = 5_000_000;

  private final int queryCount;
  private final Set<Integer> inTwoParts;

  Suite(int queryCount, Set<Integer> inTwoParts) {
    this.queryCount = queryCount;
    this.inTwoParts = Set.copyOf(inTwoParts);
  }

  String folder() {
    return name().toLowerCase(Locale.ROOT);
  }

  List<GeneratedTable> tables(double scale) {
    return switch (this) {
      case TPCH -> List.copyOf(TpchTables.at(scale));
      case TPCDS -> TpcdsTables.at(scale);
      case H2O, WEBLOG ->
          SqlScript.read(folder() + "/tables.sql").entrySet().stream()
              .<GeneratedTable>map(
                  table ->
                      new GeneratedTable.Query(
                          table.getKey(),
                          table.getValue().replace("$rows", Math.round(scale * ROWS) + "::BIGINT")))
              .toList();
    };
  }

  /** Such as {@code 1} and {@code 14a}. */
  List<String> queryNames() {
    if (queryCount == 0) {
      return List.copyOf(ownQueries().keySet());
    }
    return IntStream.rangeClosed(1, queryCount)
        .boxed()
        .flatMap(
            number ->
                inTwoParts.contains(number)
                    ? Stream.of(number + "a", number + "b")
                    : Stream.of("" + number))
        .toList();
  }

  /** The query in standard SQL, which both engines take. */
  String query(String name) {
    if (queryCount == 0) {
      return requireNonNull(ownQueries().get(name), () -> this + " has no query " + name);
    }
    return SqlScript.text(folder() + "/q" + name + ".sql")
        .replace('`', '"')
        .replaceAll("(?i)INTERVAL (\\d+) days", "INTERVAL '$1' DAY")
        .replaceAll("\\bc_last_review_date\\b", "c_last_review_date_sk")
        .replace(") at,", ") \"at\",")

        // At small scales this count is 0, which DuckDB divides by without an error.
        .replace("/ cast(pmc AS", "/ cast(nullif(pmc, 0) AS")
        .strip();
  }

  private Map<String, String> ownQueries() {
    return SqlScript.read(folder() + "/queries.sql");
  }
}
