package dev.anabranch.sqllogic.transaction;

import static dev.anabranch.sqllogic.transaction.Racing.ROUNDS;
import static dev.anabranch.sqllogic.transaction.Racing.THREADS;
import static dev.anabranch.sqllogic.transaction.Racing.race;
import static dev.anabranch.sqllogic.transaction.Racing.untilCommitted;
import static dev.anabranch.sqllogic.transaction.Sql.column;
import static dev.anabranch.sqllogic.transaction.Sql.connect;
import static dev.anabranch.sqllogic.transaction.Sql.run;
import static dev.anabranch.sqllogic.transaction.Sql.value;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Threads race on one branch. */
class ConcurrentWritersTest {
  private static final int ACCOUNTS = 8;

  private final String url = Sql.newSharedWarehouse();
  private Connection main;

  @BeforeEach
  void open() throws SQLException {
    main = connect(url);
  }

  @AfterEach
  void close() throws SQLException {
    run(main, "SHUTDOWN");
    main.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"PRIMARY KEY", ""})
  void movingMoneyKeepsEveryBalance(String key) throws Exception {
    run(main, "CREATE TABLE accounts (id INT " + key + ", balance INT)");
    run(main, "CREATE TABLE transfers (amount INT)");
    run(main, "INSERT INTO accounts SELECT i, 0 FROM generate_series(0, ?) AS s (i)", ACCOUNTS - 1);
    AtomicIntegerArray expected = new AtomicIntegerArray(ACCOUNTS);
    race(
        url,
        (connection, random) -> {
          int from = random.nextInt(ACCOUNTS);
          int to = random.nextInt(ACCOUNTS);
          int amount = 1 + random.nextInt(3);
          untilCommitted(
              connection,
              random,
              (transaction, unused) -> {
                assertThat(value(transaction, "SELECT sum(balance) FROM accounts")).isEqualTo("0");
                run(
                    transaction,
                    "UPDATE accounts SET balance = balance - ? WHERE id = ?",
                    amount,
                    from);
                run(
                    transaction,
                    "UPDATE accounts SET balance = balance + ? WHERE id = ?",
                    amount,
                    to);
                run(transaction, "INSERT INTO transfers VALUES (?)", amount);
              });
          expected.addAndGet(from, -amount);
          expected.addAndGet(to, amount);
          if (random.nextInt(8) == 0) {
            connection.setAutoCommit(true);
            run(connection, "OPTIMIZE TABLE accounts");
          }
        });
    assertThat(column(main, "SELECT balance FROM accounts ORDER BY id"))
        .isEqualTo(IntStream.range(0, ACCOUNTS).mapToObj(id -> "" + expected.get(id)).toList());
    assertThat(value(main, "SELECT count(*) FROM transfers")).isEqualTo("" + THREADS * ROUNDS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"PRIMARY KEY", ""})
  void aSharedCounterLosesNoIncrement(String key) throws Exception {
    run(main, "CREATE TABLE counter (id INT " + key + ", n INT)");
    run(main, "INSERT INTO counter VALUES (1, 0)");
    race(
        url,
        (connection, random) -> {
          connection.setAutoCommit(true);
          run(connection, "UPDATE counter SET n = n + 1");
          untilCommitted(
              connection,
              random,
              (transaction, unused) ->
                  run(
                      transaction,
                      "UPDATE counter SET n = ?",
                      Integer.parseInt(value(transaction, "SELECT n FROM counter")) + 1));
        });
    assertThat(column(main, "SELECT n FROM counter")).containsExactly("" + 2 * THREADS * ROUNDS);
  }

  @Test
  void autoCommitUpsertsAllSucceed() throws Exception {
    AtomicInteger sent = new AtomicInteger();
    race(
        url,
        (connection, random) -> {
          run(connection, "CREATE TABLE IF NOT EXISTS hits (page INT PRIMARY KEY, n INT)");
          run(
              connection,
              "INSERT INTO hits VALUES (?, 1) ON CONFLICT (page) DO UPDATE SET n = hits.n + 1",
              sent.getAndIncrement() / 3);
        });
    assertThat(column(main, "SELECT DISTINCT n FROM hits WHERE page < ?", sent.get() / 3))
        .containsExactly("3");
  }

  @Test
  void serializableTransactionsRunAsIfInTurn() throws Exception {
    run(main, "CREATE TABLE tickets (number BIGINT)");
    race(
        url,
        (connection, random) -> {
          connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
          untilCommitted(
              connection,
              random,
              (transaction, unused) ->
                  run(transaction, "INSERT INTO tickets SELECT count(*) FROM tickets"));
        });
    assertThat(value(main, "SELECT count(DISTINCT number) FROM tickets"))
        .isEqualTo("" + THREADS * ROUNDS);
  }
}
