package dev.anabranch.sqllogic.benchmark;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A benchmark's table before it is in a file. */
sealed interface GeneratedTable {
  String name();

  /**
   * Rows from a generator in Java.
   *
   * @param types the SQL type of each column, by name and in order
   * @param rows values as text; null stays null
   */
  record Rows(@Override String name, Map<String, String> types, Supplier<Stream<List<String>>> rows)
      implements GeneratedTable {}

  /** The result of a query in DuckDB's dialect, which may use {@link SqlScript#MACROS}. */
  record Query(@Override String name, String sql) implements GeneratedTable {}
}
