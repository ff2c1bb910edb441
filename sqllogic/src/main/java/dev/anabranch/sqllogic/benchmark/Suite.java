package dev.anabranch.sqllogic.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A standard benchmark. The build unpacks the texts of its queries onto the class path. */
@SuppressWarnings("ImmutableEnumChecker") // The sets are unmodifiable.
enum Suite {
  TPCH(22, Set.of()),
  TPCDS(99, Set.of(14, 23, 24, 39));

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
    return this == TPCH ? TpchTables.at(scale) : TpcdsTables.at(scale);
  }

  /** Such as {@code 1} and {@code 14a}. */
  List<String> queryNames() {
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
  String query(String name) throws IOException {
    try (InputStream text =
        Suite.class.getResourceAsStream("/" + folder() + "/q" + name + ".sql")) {
      if (text == null) {
        throw new IOException("The class path has no text for " + this + " query " + name + ".");
      }
      return new String(text.readAllBytes(), UTF_8)
          .replace('`', '"')
          .replaceAll("(?i)INTERVAL (\\d+) days", "INTERVAL '$1' DAY")
          .replaceAll("\\bc_last_review_date\\b", "c_last_review_date_sk")
          .replace(") at,", ") \"at\",")

          // At small scales this count is 0, which DuckDB divides by without an error.
          .replace("/ cast(pmc AS", "/ cast(nullif(pmc, 0) AS")
          .strip();
    }
  }
}
