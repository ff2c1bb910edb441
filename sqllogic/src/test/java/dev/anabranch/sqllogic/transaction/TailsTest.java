package dev.anabranch.sqllogic.transaction;

import static dev.anabranch.sqllogic.transaction.Sql.column;
import static dev.anabranch.sqllogic.transaction.Sql.connect;
import static dev.anabranch.sqllogic.transaction.Sql.run;
import static dev.anabranch.sqllogic.transaction.Sql.value;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Small changes in the log: what they write, what bounds them, and who flushes them. */
class TailsTest {
  private static final String IN_TAIL = "SELECT count(*) FROM t WHERE _file LIKE 'tail/%'";

  /** Other restrictions make another database, which shares only the folder, as a process does. */
  private static final String OTHER_PROCESS = "?external_access=false";

  /** A writer waits at four bounds, and as many writes again may be carried past a slow flush. */
  private static final int BOUNDS = 8;

  @TempDir Path folder;

  private String url() {
    return "jdbc:anabranch:" + folder.resolve("lake");
  }

  private List<Path> files(String below) throws IOException {
    try (Stream<Path> all = Files.walk(folder.resolve("lake").resolve(below))) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }

  @Test
  void everyTypeComesBackFromTheLogAsFromFiles() throws SQLException {
    String all = "SELECT to_json(ROW(b, i, l, r, d, m, s, y, u, dt, tm, ts, tz, a, p, n)) FROM t";
    try (Connection writer = connect(url())) {
      run(
          writer,
          """
          CREATE TABLE t (b BOOLEAN, i INT, l BIGINT, r REAL, d DOUBLE, m DECIMAL(38, 2), s TEXT,
            y VARBINARY, u UUID, dt DATE, tm TIME, ts TIMESTAMP, tz TIMESTAMPTZ,
            a ARRAY<ARRAY<TEXT>>, p MAP<TEXT, DECIMAL(30, 0)>, n STRUCT<x INT, z ARRAY<INT>>)""");
      run(writer, "INSERT INTO t (m, s, a) VALUES (-1.5, '', ARRAY[CAST(ARRAY[] AS ARRAY<TEXT>)])");
      run(
          writer,
          """
          INSERT INTO t VALUES
            (true, -1, -9223372036854775807, 0.1, 1e300, -123456789012345678901234567890.12, 'é😀',
             X'00ff', '00000000-0000-0000-0000-0000000000ff', DATE '1901-02-03', TIME '01:02:03',
             TIMESTAMP '2020-01-02 03:04:05.000006', '2020-01-02 03:04:05+02',
             ARRAY[ARRAY['a', NULL], NULL], MAP['k', 1e25, 'l', NULL], ROW(NULL, ARRAY[1, 2])),
            (NULL, NULL, NULL, NULL, NULL, -2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
             NULL)""");
      List<String> written = column(writer, all);
      try (Connection reader = connect(url() + "?read_only=true")) {
        assertThat(column(reader, all)).hasSize(3).isEqualTo(written);
        run(writer, "FLUSH CATALOG");
        assertThat(value(reader, IN_TAIL)).isEqualTo("0");
        assertThat(column(reader, all)).isEqualTo(written);
      }
    }
  }

  @Test
  void aTransactionWritesNothingUntilItOutgrowsItsBuffer() throws Exception {
    try (Connection connection = connect(url() + "?memory_limit=16MB")) {
      run(connection, "CREATE TABLE t (id INT PRIMARY KEY, v TEXT)");
      List<Path> before = files("");
      connection.setAutoCommit(false);
      for (int id = 0; id < 20; id++) {
        run(connection, "INSERT INTO t VALUES (?, 'a')", id);
        run(connection, "UPDATE t SET v = 'b' WHERE id = ?", id / 2);
      }
      assertThat(files("")).isEqualTo(before);
      for (int id = 20; id < 40; id++) {
        run(connection, "INSERT INTO t VALUES (?, repeat('x', 100000))", id);
        run(connection, "DELETE FROM t WHERE id = ?", id - 10);
      }
      assertThat(files("")).hasSizeGreaterThan(before.size());
      connection.commit();
      assertThat(value(connection, "SELECT count(*) || ' ' || sum(id) FROM t")).isEqualTo("20 390");
    }
  }

  @Test
  void aTailStaysBoundedUnderRandomWritesAndReadsAsAMapDoes() throws SQLException {
    Random random = new Random(15);
    Map<Integer, Integer> model = new TreeMap<>();
    try (Connection connection = connect(Sql.newSharedWarehouse() + "?debug.tail_commits=20")) {
      run(connection, "CREATE TABLE t (id INT PRIMARY KEY, n INT)");
      for (int step = 0; step < 1500; step++) {
        int id = random.nextInt(300);
        if (random.nextInt(4) == 0) {
          run(connection, "DELETE FROM t WHERE id = ?", id);
          model.remove(id);
        } else if (model.put(id, step) == null) {
          run(connection, "INSERT INTO t VALUES (?, ?)", id, step);
        } else {
          run(connection, "UPDATE t SET n = ? WHERE id = ?", step, id);
        }
        int probed = random.nextInt(300);
        assertThat(column(connection, "SELECT n FROM t WHERE id = ?", probed))
            .isEqualTo(Stream.ofNullable(model.get(probed)).map(String::valueOf).toList());
        if (step % 50 == 0) {
          assertThat(Integer.parseInt(value(connection, IN_TAIL))).isLessThanOrEqualTo(BOUNDS * 20);
        }
      }
      assertThat(column(connection, "SELECT n FROM t ORDER BY id"))
          .isEqualTo(model.values().stream().map(String::valueOf).toList());
    }
  }

  @Test
  void equalRowsMergeAfterBothBranchesWentOnFromOneFlush() throws Exception {
    for (int rows = 5; rows <= 8; rows++) {
      try (Connection connection = connect(Sql.newSharedWarehouse() + "?debug.tail_commits=4")) {
        run(connection, "CREATE TABLE t (n INT)");
        for (int row = 0; row < rows; row++) {
          run(connection, "INSERT INTO t VALUES (1)");
        }
        run(connection, "CREATE BRANCH b");
        // Gives the flush of the first four time to finish. The answer is the same if it has not.
        Thread.sleep(200);
        run(connection, "INSERT INTO t VALUES (1)");
        run(connection, "INSERT INTO t AT BRANCH b VALUES (1)");
        run(connection, "MERGE BRANCH b");
        assertThat(value(connection, "SELECT count(*) FROM t")).isEqualTo("" + (rows + 2));
      }
    }
  }

  @Test
  void aTailThatOnlyMergesExtendStaysBounded() throws SQLException {
    try (Connection connection = connect(Sql.newSharedWarehouse() + "?debug.tail_commits=3")) {
      run(connection, "CREATE TABLE t (id INT)");
      run(connection, "CREATE BRANCH b");
      run(connection, "INSERT INTO t VALUES (0)");
      for (int id = 1; id <= 40; id++) {
        run(connection, "INSERT INTO t AT BRANCH b VALUES (?)", id);
        run(connection, "MERGE BRANCH b");
        assertThat(Integer.parseInt(value(connection, IN_TAIL))).isLessThanOrEqualTo(BOUNDS * 3);
      }
      assertThat(value(connection, "SELECT count(*) || ' ' || sum(id) FROM t")).isEqualTo("41 820");
    }
  }

  @Test
  void transactionsOnTheirOwnRowsNeverConflictWhileFlushesMoveThem() throws Exception {
    String url = Sql.newSharedWarehouse() + "?debug.tail_commits=3";
    try (Connection first = connect(url)) {
      run(first, "CREATE TABLE t (id INT PRIMARY KEY, n INT)");
      run(first, "INSERT INTO t SELECT i, 0 FROM generate_series(0, 3) AS s (i)");
      List<Callable<Void>> writers = new ArrayList<>();
      for (int writer = 0; writer < 4; writer++) {
        int id = writer;
        writers.add(
            () -> {
              try (Connection connection = connect(url)) {
                connection.setAutoCommit(false);
                for (int i = 1; i <= 100; i++) {
                  run(connection, "UPDATE t SET n = n + 1 WHERE id = ?", id);
                  run(connection, "INSERT INTO t VALUES (?, 0)", 4 * i + id);
                  connection.commit();
                }
              }
              return null;
            });
      }
      runAll(writers);
      assertThat(value(first, "SELECT count(*) || ' ' || sum(n) FROM t")).isEqualTo("404 400");
    }
  }

  @Test
  void ofTwoFlushesOfOneStateOneLeavesFiles() throws Exception {
    try (Connection one = connect(url());
        Connection other = connect(url() + OTHER_PROCESS)) {
      run(one, "CREATE TABLE t (id INT)");
      for (int round = 1; round <= 5; round++) {
        run(one, "INSERT INTO t VALUES (?)", round);
        runAll(List.of(() -> flush(one), () -> flush(other)));
      }
      assertThat(value(other, "SELECT sum(id) FROM t")).isEqualTo("15");
    }
    assertThat(files("tables")).filteredOn(file -> file.toString().endsWith(".parquet")).hasSize(5);
  }

  private static Void flush(Connection connection) throws SQLException {
    run(connection, "FLUSH CATALOG");
    return null;
  }

  private static void runAll(List<Callable<Void>> tasks) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(tasks.size());
    try {
      for (Future<Void> task : threads.invokeAll(tasks)) {
        task.get();
      }
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void theLastCloseFlushesEveryRefAndWhatOthersLeft() throws SQLException {
    try (Connection stalled = connect(url() + OTHER_PROCESS)) {
      run(stalled, "CREATE TABLE t (id INT)");
      run(stalled, "INSERT INTO t VALUES (1)");
      run(stalled, "INSERT INTO t VALUES (2)");
      try (Connection next = connect(url())) {
        run(next, "CREATE BRANCH old AT REF main~1");
      }
      assertThat(value(stalled, IN_TAIL)).isEqualTo("0");
      run(stalled, "USE BRANCH old");
      assertThat(value(stalled, IN_TAIL)).isEqualTo("0");
    }
  }

  @Test
  void aTagIsFlushedAsItIsMade() throws SQLException {
    try (Connection connection = connect(url())) {
      run(connection, "CREATE TABLE t (id INT)");
      run(connection, "INSERT INTO t VALUES (1)");
      run(connection, "CREATE TAG v1");
      assertThat(value(connection, IN_TAIL)).isEqualTo("0");
    }
  }
}
