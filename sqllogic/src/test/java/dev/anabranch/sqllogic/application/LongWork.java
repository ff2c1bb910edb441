package dev.anabranch.sqllogic.application;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** A merge or a load of a large table, while small commits go to another table of its branch. */
final class LongWork {
  private static final int ACCOUNTS = 1_000;
  private static final int RUNS = 3;
  private static final int TIME_OUT_SECONDS = 20;
  private static final int PAUSE_MILLIS = 200;

  private final Connection connection;
  private final String url;
  private final int rows;
  private int merges;
  private long expectedSum;
  private long smallCommits;

  /** Makes a long statement ready, and returns it. */
  private interface Job {
    String prepare() throws SQLException;
  }

  private LongWork(Connection connection, String url, int rows) {
    this.connection = connection;
    this.url = url;
    this.rows = rows;
  }

  static void report(Setup setup) throws Exception {
    String url = Contention.load(setup, ACCOUNTS);
    try (Connection connection = Engine.ANABRANCH.connect(url)) {
      Engine.ANABRANCH.load(
          connection,
          "large",
          "id BIGINT PRIMARY KEY, n BIGINT",
          setup.csv("id,n", setup.rows(), row -> row + ",0"));
      LongWork work = new LongWork(connection, url, setup.rows());
      Markdown.heading(
          "Long work on "
              + Markdown.figure(setup.rows())
              + " rows, beside commits to another table. Median ms.",
          "Work",
          "Alone",
          "Beside a process that commits five times a second",
          "Ratio",
          "Beside a thread that commits without a pause",
          "That thread's longest commit");
      work.compare("Merging a quarter of the rows into another quarter's changes", work::merge);
      work.compare("Rewriting every row", work::rewrite);
    }
  }

  private String merge() throws SQLException {
    String branch = "b" + merges++;
    Sql.run(connection, "CREATE BRANCH " + branch);
    Sql.run(connection, "UPDATE large AT BRANCH " + branch + " SET n = n + 1 WHERE id % 4 = 0");
    Sql.run(connection, "UPDATE large SET n = n + 1 WHERE id % 4 = 1");
    expectedSum += (rows + 3) / 4 + (rows + 2) / 4;
    return "MERGE BRANCH " + branch + " INTO main";
  }

  private String rewrite() {
    expectedSum += rows;
    return "INSERT OVERWRITE large SELECT id, n + 1 FROM large";
  }

  private void compare(String title, Job job) throws Exception {
    List<Double> alone = new ArrayList<>();
    List<Double> besideProcess = new ArrayList<>();
    List<Double> besideThread = new ArrayList<>();
    List<Double> waits = new ArrayList<>();
    time(job.prepare());
    for (int run = 0; run < RUNS; run++) {
      alone.add(time(job.prepare()));
      besideProcess.add(besideProcess(job.prepare()));
      besideThread(job.prepare(), besideThread, waits);
    }
    Sql.check(
        title,
        Sql.numbers(connection, "SELECT count(*), sum(n) FROM large"),
        List.of((long) rows, expectedSum));
    RowWriter.checkTotal(connection, ACCOUNTS, smallCommits);
    double base = Race.median(alone);
    double beside = Race.median(besideProcess);
    Markdown.row(title, base, beside, beside / base, Race.median(besideThread), Race.median(waits));
  }

  private double besideProcess(String sql) throws Exception {
    try (Child child = RowWriter.start(url, ACCOUNTS, 0, 1, PAUSE_MILLIS)) {
      child.signal();
      double millis = time(sql);
      child.signal();
      smallCommits += (long) child.readNumber();
      return millis;
    }
  }

  private void besideThread(String sql, List<Double> times, List<Double> waits) throws Exception {
    AtomicBoolean done = new AtomicBoolean();
    try (RowWriter writer = new RowWriter(Engine.ANABRANCH.connect(url), ACCOUNTS, 0, 1)) {
      writer.write();
      Workers.run(
          2,
          worker -> {
            if (worker == 0) {
              try {
                times.add(time(sql));
              } finally {
                done.set(true);
              }
            } else {
              double longest = 0;
              while (!done.get()) {
                longest = Math.max(longest, Race.time(writer, RowWriter::write));
              }
              waits.add(longest);
            }
          });
      smallCommits += writer.commits();
    }
  }

  private double time(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(TIME_OUT_SECONDS);
      return Race.time(statement, timed -> timed.execute(sql));
    } catch (SQLTimeoutException starved) {
      throw new IllegalStateException(sql + " did not land in " + TIME_OUT_SECONDS + " s", starved);
    }
  }
}
