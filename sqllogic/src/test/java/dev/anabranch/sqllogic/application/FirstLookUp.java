package dev.anabranch.sqllogic.application;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A new process opens a large table, and reads one row by its key. */
final class FirstLookUp {
  private static final Path COUNTERS = Path.of("/proc/self/io");
  private static final List<String> FIGURES =
      List.of(
          "From connecting to the row, ms",
          "The same once the classes are loaded, ms",
          "KB read for that");

  private FirstLookUp() {}

  static void report(Setup setup, Keys keys) throws IOException, SQLException {
    Path csv = Accounts.csv(setup, keys, setup.rows());
    List<List<Double>> rows =
        FIGURES.stream().<List<Double>>map(title -> new ArrayList<>()).toList();
    for (Engine engine : setup.engines()) {
      String url = Accounts.load(engine, engine.onDisk(setup.folder()), keys, csv);
      try (Child child = new Child(FirstLookUp.class, engine, url, keys, setup.rows())) {
        for (List<Double> row : rows) {
          row.add(child.readNumber());
        }
      }
    }
    Markdown.heading(
        KeyedWork.caption(setup, keys) + ".", "A new process's first look-up", setup.titles());
    for (int row = 0; row < rows.size(); row++) {
      Markdown.row(FIGURES.get(row), rows.get(row));
    }
  }

  /** Closing drops the caches, so the second look-up reads all that the first did but the jars. */
  public static void main(String[] arguments) throws IOException, SQLException {
    Engine engine = Engine.valueOf(arguments[0]);
    Keys keys = Keys.valueOf(arguments[2]);
    int rows = Integer.parseInt(arguments[3]);
    System.out.println(lookUp(engine, arguments[1], keys, rows / 3));
    double before = bytesRead();
    System.out.println(lookUp(engine, arguments[1], keys, rows / 3 * 2L));
    System.out.println((bytesRead() - before) / 1024);
  }

  private static double lookUp(Engine engine, String url, Keys keys, long row) throws SQLException {
    long start = System.nanoTime();
    try (Connection connection = engine.connect(url)) {
      List<Long> answer = Sql.numbers(connection, Accounts.READ, keys.of(row));
      double millis = (System.nanoTime() - start) / 1e6;
      Sql.check("The first look-up", answer, List.of(Accounts.opening(row)));
      return millis;
    }
  }

  /** Only Linux counts them. */
  private static double bytesRead() throws IOException {
    return Files.exists(COUNTERS)
        ? Double.parseDouble(Files.readAllLines(COUNTERS).get(0).replace("rchar: ", ""))
        : Double.NaN;
  }
}
