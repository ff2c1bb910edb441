package dev.anabranch.sqllogic.benchmark;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Times the same work in a small and a large warehouse, in turns, and prints a table. */
final class Turns {
  private Turns() {}

  /** One timed run in one warehouse. */
  interface Trial {
    double milliseconds(int run) throws SQLException;
  }

  static void printHeading() {
    System.out.printf("%-64s %9s %9s %6s%n", "median ms", "small", "large", "ratio");
  }

  /** As many runs again come first, to warm up. */
  static void compare(String title, int runs, Trial small, Trial large) throws SQLException {
    List<Double> smallTimes = new ArrayList<>();
    List<Double> largeTimes = new ArrayList<>();
    for (int run = 0; run < 2 * runs; run++) {
      smallTimes.add(small.milliseconds(run));
      largeTimes.add(large.milliseconds(run));
    }
    double inSmall = median(smallTimes.subList(runs, 2 * runs));
    double inLarge = median(largeTimes.subList(runs, 2 * runs));
    System.out.printf(
        Locale.ROOT, "%-64s %9.2f %9.2f %6.2f%n", title, inSmall, inLarge, inLarge / inSmall);
  }

  private static double median(List<Double> times) {
    return times.stream().sorted().toList().get(times.size() / 2);
  }

  static double time(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      long start = System.nanoTime();
      statement.execute(sql);
      return (System.nanoTime() - start) / 1e6;
    }
  }
}
