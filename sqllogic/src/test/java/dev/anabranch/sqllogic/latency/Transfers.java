package dev.anabranch.sqllogic.latency;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** A clone beside a copy of the same files, and what a small push sends. */
final class Transfers {
  private static final int ROWS = 10_000_000;

  private Transfers() {}

  static void report(Arena arena, int runs) throws Exception {
    Path lake = arena.folder().resolve("lake");
    try (Connection connection = connect(lake)) {
      Sql.run(connection, "CREATE TABLE t (id BIGINT PRIMARY KEY, name VARCHAR, n INT)");
      for (int part = 0; part < 10; part++) {
        Sql.run(
            connection,
            "INSERT INTO t SELECT n, md5(n::TEXT), n %% 1000 FROM generate_series(%d, %d) g(n)"
                .formatted(part * (ROWS / 10) + 1, (part + 1) * (ROWS / 10)));
      }
    }
    double[] clones = new double[runs + 1];
    double[] copies = new double[runs + 1];
    double[] durableCopies = new double[runs + 1];
    for (int run = 0; run <= runs; run++) {
      Path clone = arena.folder().resolve("clone" + run);
      long start = System.nanoTime();
      try (Connection connection = connect(clone)) {
        Sql.run(connection, "CLONE FROM '" + lake + "'");
      }
      clones[run] = (System.nanoTime() - start) / 1e6;
      durableCopies[run] = copy(lake, clone, arena.folder().resolve("durable" + run), true);
      Path plain = arena.folder().resolve("copy" + run);
      copies[run] = copy(lake, clone, plain, false);
      // Or the next clone would wait for these writes.
      for (Path file : filesIn(plain)) {
        sync(file);
      }
    }
    Arena.print(
        "A clone of %,d rows: %.0f ms (first: %.0f); copying its files %.0f ms, or %.0f with a sync of each",
        ROWS,
        Arena.median(clones, 1),
        clones[0],
        Arena.median(copies, 1),
        Arena.median(durableCopies, 1));
    try (Connection connection = connect(arena.folder().resolve("clone0"))) {
      Sql.run(connection, "UPDATE t SET n = -1 WHERE id % 10000 = 0");
      Arena.print(
          "After 1,000 changed rows: %s", Sql.cells(connection, "PUSH BRANCH main TO origin"));
    }
    try (Connection connection = connect(lake)) {
      if (!Sql.cells(connection, "SELECT count(*) FROM t WHERE n = -1").equals(List.of("1000"))) {
        throw new AssertionError("The push has not brought the rows");
      }
    }
  }

  private static Connection connect(Path folder) throws SQLException {
    return DriverManager.getConnection("jdbc:anabranch:" + folder);
  }

  /** Copies the lake's files that the clone has too, and returns the milliseconds. */
  private static double copy(Path lake, Path clone, Path target, boolean durably)
      throws IOException {
    List<Path> files = filesIn(clone.resolve("tables")).stream().map(clone::relativize).toList();
    long start = System.nanoTime();
    for (Path file : files) {
      Files.createDirectories(target.resolve(file).getParent());
      Files.copy(lake.resolve(file), target.resolve(file));
      if (durably) {
        sync(target.resolve(file));
      }
    }
    return (System.nanoTime() - start) / 1e6;
  }

  private static void sync(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      channel.force(true);
    }
  }

  private static List<Path> filesIn(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).toList();
    }
  }
}
