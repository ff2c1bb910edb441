package dev.anabranch.sqllogic.loading;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A small table of values that text formats are apt to lose, as SQL. */
record RandomTable(List<Column> columns, List<String> rows) {
  record Column(String name, String type, boolean nested) {}

  private record Kind(String type, Function<Random, String> value) {}

  private static final List<String> NAMES =
      List.of("id", "Name", "a b", "x,y", "p;q", "a|b", "t\tu", " pad ", "q\"", "7", "sep=;", "김");
  private static final List<List<String>> TEXTS =
      List.of(
          List.of("", " ", "  ", "\t", "\n", "\r\n", "\u00a0", "\u001a"),
          List.of(
              "1",
              "007",
              "1.50",
              "2.5",
              "12E3",
              "+5",
              "-0",
              " 3",
              "1e-400",
              "99999999999999999999"),
          List.of("true", "TRUE", "false", "NaN", "inf", "null", "NULL", "\\N"),
          List.of(
              "2024-03-01",
              "2024/3/1",
              "14/03/2025",
              "1 Mar 2024",
              "Mar 1 2024",
              "1:05 PM",
              "2024-03-01T10:00:00Z"),
          List.of(
              "a|b", "c|d", "a;b", "a,b", "a\tb", ",", ", ", "\"", "\"\"", "a\"b", "\\", "sep=;",
              "sep=x"),
          List.of(
              "wren",
              "김😀",
              "\ufeffx",
              "\uffff",
              "\ud83d\udfff",
              "{\"a\":1}",
              "#",
              "x\ny",
              "Report"));

  private static final List<Kind> KINDS =
      List.of(
          cast("BOOLEAN", "true", "false"),
          cast("INT", "0", "7", "-2147483648", "20240301"),
          cast("BIGINT", "1", "9223372036854775807", "-9007199254740993"),
          cast("REAL", "0.1", "3.4028235e38", "-0.0", "NaN", "1e-45"),
          cast("DOUBLE", "0.1", "2e23", "-0.0", "NaN", "-Infinity", "4.9e-324", "1e15", "3"),
          new Kind(
              "DOUBLE",
              random ->
                  "CAST('"
                      + random.nextGaussian() * Math.pow(10, random.nextInt(-9, 19))
                      + "' AS DOUBLE)"),
          cast("DECIMAL(25,2)", "71234000000000909.37", "0.10", "-5"),
          cast("DECIMAL(9,3)", "1.234", "-123.000"),
          cast("DECIMAL(38,0)", "99999999999999999999999999999999999999", "1"),
          cast("DECIMAL(38,37)", "1.0000000000000000000000000000000000001", "0", "0.001"),
          cast("DATE", "2024-02-29", "0001-01-01", "9999-12-31", "12024-01-01"),
          cast("TIME", "00:00:00", "23:59:59.999999"),
          cast("TIMESTAMP", "2024-03-10 02:30:00", "2024-01-01 00:00:00", "1969-12-31 23:59:59.5"),
          cast(
              "TIMESTAMP WITH TIME ZONE",
              "2024-11-03 05:30:00Z",
              "2024-11-03 06:30:00Z",
              "1800-01-01 00:00:00Z"),
          cast(
              "UUID",
              "00000000-0000-0000-0000-000000000001",
              "123e4567-e89b-12d3-a456-426614174000"),
          cast("VARBINARY", "", "\\x00ff", "\\x20"),
          cast("JSON", "{\"a\": [1, 2.50]}", "\"x\"", "null", "1"),
          new Kind("ARRAY<VARCHAR>", random -> "ARRAY[%s, NULL]".formatted(anyText(random))),
          new Kind(
              "ARRAY<INT>",
              random -> random.nextBoolean() ? "CAST('{}' AS ARRAY<INT>)" : "ARRAY[1]"),
          new Kind(
              "MAP<VARCHAR, DOUBLE>",
              random -> "MAP[%s, CAST(NULL AS DOUBLE), 'k', 0.5e0]".formatted(anyText(random))),
          new Kind(
              "STRUCT<a VARCHAR, b DATE>",
              random ->
                  random.nextBoolean()
                      ? "ROW(NULL, NULL)"
                      : "ROW(%s, DATE '2024-03-01')".formatted(anyText(random))));

  static RandomTable of(Random random) {
    List<String> names = new ArrayList<>(NAMES);
    Collections.shuffle(names, random);
    List<Kind> kinds = new ArrayList<>();
    List<Column> columns = new ArrayList<>();
    for (String name : names.subList(0, random.nextBoolean() ? 1 : random.nextInt(2, 5))) {
      Kind kind = random.nextBoolean() ? texts(random) : pick(KINDS, random);
      kinds.add(kind);
      columns.add(
          new Column(
              '"' + name.replace("\"", "\"\"") + '"', kind.type(), kind.type().contains("<")));
    }
    List<String> rows = new ArrayList<>();
    for (int row = random.nextInt(1, 7); row > 0; row--) {
      double nulls = random.nextInt(4) == 0 ? 1 : 0.2;
      rows.add(
          kinds.stream()
              .map(
                  kind ->
                      "CAST(%s AS %s)"
                          .formatted(
                              random.nextDouble() < nulls ? "NULL" : kind.value().apply(random),
                              kind.type()))
              .collect(Collectors.joining(", ", "(", ")")));
    }
    return new RandomTable(columns, rows);
  }

  /** A column whose values are alike is the one that a reader takes for another type. */
  private static Kind texts(Random random) {
    List<String> family = pick(TEXTS, random);
    return new Kind(
        "VARCHAR",
        random.nextBoolean() ? RandomTable::anyText : each -> literal(pick(family, each)));
  }

  private static String anyText(Random random) {
    return literal(pick(pick(TEXTS, random), random));
  }

  private static Kind cast(String type, String... values) {
    return new Kind(type, random -> literal(pick(List.of(values), random)));
  }

  static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  String definition() {
    return columns.stream()
        .map(column -> column.name() + " " + column.type())
        .collect(Collectors.joining(", "));
  }
}
