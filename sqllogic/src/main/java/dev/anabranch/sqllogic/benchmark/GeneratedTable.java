package dev.anabranch.sqllogic.benchmark;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A benchmark's table before it is in a file.
 *
 * @param types the SQL type of each column, by name and in order
 * @param rows values as text; null stays null
 */
record GeneratedTable(
    String name, Map<String, String> types, Supplier<Stream<List<String>>> rows) {}
