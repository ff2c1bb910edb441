package dev.anabranch.sqllogic.application;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Prints a table, each row as soon as it is measured. */
final class Markdown {
  private Markdown() {}

  static void heading(String caption, Object... columns) {
    List<String> cells = cells(columns);
    System.out.printf("%n%s%n%n", caption);
    row(cells);
    System.out.println("|" + "---|".repeat(cells.size()));
  }

  /** A list stands for a cell for each of its elements. */
  static void row(Object... values) {
    System.out.println("| " + String.join(" | ", cells(values)) + " |");
  }

  private static List<String> cells(Object... values) {
    List<String> cells = new ArrayList<>();
    for (Object value : values) {
      if (value instanceof List<?> list) {
        cells.addAll(cells(list.toArray()));
      } else {
        cells.add(value instanceof Number number ? figure(number) : value.toString());
      }
    }
    return cells;
  }

  /** A measurement has about three significant digits, and a count all its digits. */
  static String figure(Number number) {
    double value = number.doubleValue();
    int decimals =
        !(number instanceof Double) || value >= 100 ? 0 : value >= 10 ? 1 : value >= 1 ? 2 : 3;
    return String.format(Locale.ROOT, "%,." + decimals + "f", value);
  }
}
