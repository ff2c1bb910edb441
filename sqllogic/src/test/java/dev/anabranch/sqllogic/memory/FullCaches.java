package dev.anabranch.sqllogic.memory;

import dev.anabranch.storage.memory.MemoryBudget;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * An application whose open warehouses together hold far more than its heap, in the kinds of column
 * that are costly to cache. It prints what each step came to. The argument is a folder for them.
 */
public final class FullCaches {
  static final int WAREHOUSES = 5;

  private FullCaches() {}

  public static void main(String[] arguments) throws SQLException {
    List<Database> open = new ArrayList<>();
    for (int i = 0; i < WAREHOUSES; i++) {
      Database database =
          Database.open(
              "jdbc:anabranch:%s/%d?threads=2&memory_limit=1GB&cache_size=64MB"
                  .formatted(arguments[0], i));
      open.add(database);
      database.run(
          """
          CREATE TABLE t AS SELECT ARRAY[i, i + 1, i + 2, i + 3] AS numbers, repeat('x', 150) || i % 4000 AS word
          FROM generate_series(1, 200000) g(i)""");
      // Each file brings a dictionary of its own.
      database.run("CREATE TABLE words AS SELECT word FROM t LIMIT 0");
      for (int file = 0; file < 20; file++) {
        database.run("INSERT INTO words SELECT word FROM t LIMIT 12000");
      }
      print("arrays", database, "SELECT sum(numbers[4] - numbers[1]) FROM t");
      print("dictionaries", database, "SELECT count(DISTINCT word) FROM words");
    }
    Database last = open.get(WAREHOUSES - 1);
    last.run(
        "CREATE TABLE repeats AS SELECT ARRAY[repeat('x', 500) || i % 2] AS a"
            + " FROM generate_series(1, 130000) g(i)");
    print("small on disk", last, "SELECT sum(length(a[1])) FROM repeats");
    print(
        "cannot spill",
        last,
        "SELECT cardinality(array_agg(i)) FROM generate_series(1, 250000) g(i)");
    for (Database database : open) {
      database.close();
    }
    MemoryBudget.usage().stream()
        .filter(part -> part.name().startsWith("columns"))
        .forEach(part -> System.out.println(part.name() + ": " + part.used()));
  }

  private static void print(String step, Database database, String sql) throws SQLException {
    System.out.println(step + ": " + String.join(", ", database.rows(sql)));
  }
}
