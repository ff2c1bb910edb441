package dev.anabranch.sqllogic.application;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Updates the accounts whose numbers leave its own remainder, each in a commit. */
final class RowWriter implements AutoCloseable {
  private final Connection connection;
  private final PreparedStatement update;
  private final SplittableRandom random = new SplittableRandom(1);
  private final int rows;
  private final int number;
  private final int writers;
  private long commits;

  RowWriter(Connection connection, int rows, int number, int writers) throws SQLException {
    this.connection = connection;
    this.update = connection.prepareStatement(Accounts.UPDATE);
    this.rows = rows;
    this.number = number;
    this.writers = writers;
  }

  /** Starts a process that commits once, and then from one signal to the next. */
  static Child start(String url, int rows, int number, int writers, int pauseMillis)
      throws IOException {
    Child child = new Child(RowWriter.class, url, rows, number, writers, pauseMillis);
    child.readNumber();
    return child;
  }

  /** Prints its commits so far when it is ready, and when it has stopped. */
  public static void main(String[] arguments) throws Exception {
    try (RowWriter writer =
        new RowWriter(
            Engine.ANABRANCH.connect(arguments[0]),
            Integer.parseInt(arguments[1]),
            Integer.parseInt(arguments[2]),
            Integer.parseInt(arguments[3]))) {
      int pauseMillis = Integer.parseInt(arguments[4]);
      writer.write();
      System.out.println(writer.commits);
      if (System.in.read() >= 0) {
        while (System.in.available() == 0) {
          writer.write();
          Thread.sleep(pauseMillis);
        }
      }
      System.out.println(writer.commits);
    }
  }

  void write() throws SQLException {
    long row = (long) random.nextInt(rows / writers) * writers + number;
    Sql.check(Accounts.UPDATE, Sql.bind(update, row).executeUpdate(), 1);
    commits++;
  }

  long commits() {
    return commits;
  }

  /** Each commit has added one to a balance. */
  static void checkTotal(Connection connection, int rows, long commits) throws SQLException {
    Sql.check(
        "The sum of balances",
        Sql.numbers(connection, "SELECT sum(balance) FROM accounts").get(0),
        LongStream.range(0, rows).map(Accounts::opening).sum() + commits);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
