package dev.anabranch.sqllogic.application;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Several writers on one disk. */
final class Contention {
  private static final int THREADS = 8;
  private static final int PROCESSES = 3;
  private static final int SKEW_TRIALS = 40;

  private Contention() {}

  static void threads(Setup setup) throws Exception {
    Path csv = Accounts.csv(setup, Keys.RISING, setup.rows());
    Markdown.heading(
        "Updates of different rows, on a disk. Commits a second.",
        "Engine",
        "One thread",
        THREADS + " threads",
        "Ratio");
    for (Engine engine : setup.engines()) {
      String url = Accounts.load(engine, engine.onDisk(setup.folder()), Keys.RISING, csv);
      try (Connection connection = engine.connect(url)) {
        List<RowWriter> writers = new ArrayList<>();
        for (int number = 0; number < THREADS; number++) {
          writers.add(new RowWriter(engine.connect(url), setup.rows(), number, THREADS));
        }
        Workers.Task write = worker -> writers.get(worker).write();
        Workers.rate(THREADS, 2 * setup.seconds(), write);
        double one = 0;
        double all = 0;
        for (int turn = 0; turn < 2; turn++) {
          one += Workers.rate(1, setup.seconds(), write) / 2;
          all += Workers.rate(THREADS, setup.seconds(), write) / 2;
        }
        RowWriter.checkTotal(
            connection, setup.rows(), writers.stream().mapToLong(RowWriter::commits).sum());
        for (RowWriter writer : writers) {
          writer.close();
        }
        Markdown.row(engine.title, one, all, all / one);
      }
    }
  }

  /** The other engines let only one process open a database. */
  static void processes(Setup setup, double seconds) throws Exception {
    String url = load(setup, setup.rows());
    List<Child> children = new ArrayList<>();
    List<Long> commits = new ArrayList<>();
    try {
      for (int number = 0; number < PROCESSES; number++) {
        children.add(RowWriter.start(url, setup.rows(), number, PROCESSES, 0));
      }
      signal(children);
      Thread.sleep((long) (seconds * 1000));
      signal(children);
      for (Child child : children) {
        commits.add((long) child.readNumber());
      }
    } finally {
      children.forEach(Child::close);
    }
    long total = commits.stream().mapToLong(count -> count).sum();
    try (Connection connection = Engine.ANABRANCH.connect(url)) {
      RowWriter.checkTotal(connection, setup.rows(), total);
    }
    Markdown.heading(
        "Three processes update different rows of one table for "
            + Markdown.figure(seconds)
            + " s.",
        "Process",
        "Commits",
        "Of an equal share");
    for (int number = 0; number < PROCESSES; number++) {
      Markdown.row(
          number + 1, commits.get(number), (double) commits.get(number) * PROCESSES / total);
    }
  }

  private static void signal(List<Child> children) throws IOException {
    for (Child child : children) {
      child.signal();
    }
  }

  /** Returns the URL of a new warehouse with accounts. */
  static String load(Setup setup, int rows) throws IOException, SQLException {
    Engine engine = Engine.ANABRANCH;
    return Accounts.load(
        engine, engine.onDisk(setup.folder()), Keys.RISING, Accounts.csv(setup, Keys.RISING, rows));
  }

  /** Two transactions each read the other's branch, write their own, and commit at once. */
  static void writeSkew(Setup setup) throws Exception {
    String url = Engine.ANABRANCH.onDisk(setup.folder());
    try (Connection first = Engine.ANABRANCH.connect(url);
        Connection second = Engine.ANABRANCH.connect(url)) {
      Sql.run(first, "CREATE TABLE t (n INT)");
      Sql.run(first, "CREATE BRANCH b0");
      Sql.run(first, "CREATE BRANCH b1");
      Markdown.heading(
          "Two `SERIALIZABLE` transactions each read the other's branch, "
              + SKEW_TRIALS
              + " times.",
          "They read",
          "Both commit",
          "One commits");
      List<Connection> both = List.of(first, second);
      skew("A table", both, "SELECT count(*) FROM t AT BRANCH b%d");
      skew("A table function", both, "SELECT count(*) FROM table_diff('t', 'main', 'b%d')");
    }
  }

  private static void skew(String title, List<Connection> both, String read) throws Exception {
    int[] trialsByCommits = new int[3];
    for (int trial = 0; trial < SKEW_TRIALS; trial++) {
      for (int side = 0; side < 2; side++) {
        Sql.run(both.get(side), "BEGIN ISOLATION LEVEL SERIALIZABLE");
        Sql.numbers(both.get(side), read.formatted(1 - side));
        Sql.run(both.get(side), "INSERT INTO t AT BRANCH b%d VALUES (%d)".formatted(side, trial));
      }
      int[] committed = new int[2];
      Workers.run(2, side -> committed[side] = commits(both.get(side)) ? 1 : 0);
      trialsByCommits[committed[0] + committed[1]]++;
    }
    Markdown.row(title, trialsByCommits[2], trialsByCommits[1]);
  }

  private static boolean commits(Connection connection) throws SQLException {
    try {
      Sql.run(connection, "COMMIT");
      return true;
    } catch (SQLException failure) {
      if (!Engine.ANABRANCH.isConflict(failure)) {
        throw failure;
      }
      return false;
    }
  }
}
