package dev.anabranch.sqllogic.transaction;

import static dev.anabranch.sqllogic.transaction.Racing.THREADS;
import static dev.anabranch.sqllogic.transaction.Racing.race;
import static dev.anabranch.sqllogic.transaction.Racing.untilCommitted;
import static dev.anabranch.sqllogic.transaction.Sql.column;
import static dev.anabranch.sqllogic.transaction.Sql.connect;
import static dev.anabranch.sqllogic.transaction.Sql.run;
import static dev.anabranch.sqllogic.transaction.Sql.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLTransactionRollbackException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Threads that wait for each other's locks, with flushes going on beneath them. */
class ReadCommittedTest {
  private static final int ROUNDS = 8 * Racing.ROUNDS;
  private static final int ALL = THREADS * ROUNDS;
  private static final String ORPHANS = "SELECT count(*) FROM c WHERE p NOT IN (SELECT id FROM p)";

  private final String url =
      Sql.newSharedWarehouse() + "?isolation=read_committed&debug.tail_commits=20";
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

  private void commitEach(Racing.Work work) throws Exception {
    race(
        List.of(url),
        ROUNDS,
        (connection, random) -> {
          connection.setAutoCommit(false);
          work.run(connection, random);
          connection.commit();
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"PRIMARY KEY", ""})
  void noOrderOfAHotProductFails(String key) throws Exception {
    run(
        main,
        "CREATE TABLE product (id INT "
            + key
            + ", stock INT); INSERT INTO product VALUES (1, 0), (2, 0)");
    run(
        main,
        "CREATE TABLE orders (id SERIAL PRIMARY KEY, product INT"
            + (key.isEmpty() ? ")" : " REFERENCES product)"));
    commitEach(
        (connection, random) -> {
          run(connection, "INSERT INTO orders (product) VALUES (?)", 1);
          run(connection, "UPDATE product SET stock = stock - 1 WHERE id = ?", 1);
        });
    assertThat(
            column(
                main,
                "SELECT -stock FROM product WHERE id = 1 UNION ALL SELECT count(*) FROM orders"))
        .containsExactly("" + ALL, "" + ALL);
  }

  @Test
  void aLockedReadAndItsWriteAreOneStep() throws Exception {
    run(
        main,
        "CREATE TABLE counter (id INT PRIMARY KEY, n INT); INSERT INTO counter VALUES (1, 0)");
    commitEach(
        (connection, random) -> {
          int seen =
              Integer.parseInt(value(connection, "SELECT n FROM counter WHERE id = 1 FOR UPDATE"));
          run(connection, "UPDATE counter SET n = ? WHERE id = 1", seen + 1);
        });
    assertThat(value(main, "SELECT n FROM counter")).isEqualTo("" + ALL);
  }

  @Test
  void eachJobIsTakenOnce() throws Exception {
    run(main, "CREATE TABLE job (id INT PRIMARY KEY); CREATE TABLE done (id INT)");
    run(main, "INSERT INTO job SELECT * FROM generate_series(1, ?)", ALL + THREADS);
    commitEach(
        (connection, random) -> {
          int job =
              Integer.parseInt(
                  value(
                      connection, "SELECT id FROM job ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED"));
          run(connection, "INSERT INTO done VALUES (?); DELETE FROM job WHERE id = ?", job, job);
        });
    assertThat(value(main, "SELECT count(DISTINCT id) FROM done")).isEqualTo("" + ALL);
  }

  @Test
  void upsertsOfOneKeyAllCount() throws Exception {
    run(main, "CREATE TABLE hits (page INT PRIMARY KEY, n INT)");
    AtomicInteger sent = new AtomicInteger();
    commitEach(
        (connection, random) ->
            run(
                connection,
                "INSERT INTO hits VALUES (?, 1) ON CONFLICT (page) DO UPDATE SET n = hits.n + 1",
                sent.getAndIncrement() / THREADS));
    assertThat(column(main, "SELECT DISTINCT n FROM hits")).containsExactly("" + THREADS);
  }

  @Test
  void transfersInAnyOrderEndInDeadlocksAndNotInLostMoney() throws Exception {
    run(
        main,
        "CREATE TABLE account (id INT PRIMARY KEY, n INT); INSERT INTO account VALUES (0, 0), (1, 0), (2, 0)");
    race(
        List.of(url),
        ROUNDS,
        (connection, random) ->
            untilCommitted(
                connection,
                random,
                (transaction, unused) -> {
                  run(transaction, "UPDATE account SET n = n - 1 WHERE id = ?", random.nextInt(3));
                  run(transaction, "UPDATE account SET n = n + 2 WHERE id = ?", random.nextInt(3));
                }));
    assertThat(value(main, "SELECT sum(n) FROM account")).isEqualTo("" + ALL);
  }

  @ParameterizedTest
  @CsvSource({
    "read_committed, CASCADE",
    "read_committed, NO ACTION",
    "snapshot, CASCADE",
    "snapshot, NO ACTION"
  })
  void parentsAndChildrenComeAndGoWithNoOrphan(String level, String action) throws Exception {
    run(
        main,
        "CREATE TABLE p (id INT PRIMARY KEY); CREATE TABLE c (p INT REFERENCES p ON DELETE "
            + action
            + ")");
    List<String> steps =
        List.of(
            "INSERT INTO p VALUES (?) ON CONFLICT DO NOTHING",
            "INSERT INTO c VALUES (?)",
            "DELETE FROM c WHERE p = ?",
            "DELETE FROM p WHERE id = ?");
    race(
        List.of(url, url.replace("read_committed", level)),
        ROUNDS,
        (connection, random) ->
            untilCommitted(
                connection,
                random,
                (transaction, unused) -> {
                  for (int step = 0; step < 2; step++) {
                    try {
                      run(transaction, steps.get(random.nextInt(steps.size())), random.nextInt(3));
                    } catch (SQLIntegrityConstraintViolationException refused) {
                      assertThat(refused.getSQLState()).isEqualTo("23503");
                    }
                    assertThat(value(transaction, ORPHANS)).isEqualTo("0");
                  }
                }));
    assertThat(value(main, ORPHANS)).isEqualTo("0");
  }

  /** A connection with other restrictions has a database of its own, and so its own locks. */
  @Test
  void betweenProcessesNoUpdateIsLost(@TempDir Path folder) throws Exception {
    String one = "jdbc:anabranch:" + folder + "?isolation=read_committed";
    try (Connection first = connect(one);
        Connection second = connect(one + "&external_access=false")) {
      run(
          first,
          "CREATE TABLE counter (id INT PRIMARY KEY, n INT); INSERT INTO counter VALUES (1, 0)");
      run(first, "BEGIN; SELECT n FROM counter FOR UPDATE; UPDATE counter SET n = n + 1");
      run(second, "UPDATE counter SET n = 0 - n");
      assertThatThrownBy(() -> run(first, "COMMIT"))
          .isInstanceOf(SQLTransactionRollbackException.class);

      race(
          List.of(one, one + "&external_access=false"),
          Racing.ROUNDS,
          (connection, random) ->
              untilCommitted(
                  connection,
                  random,
                  (transaction, unused) -> run(transaction, "UPDATE counter SET n = n + 1")));
      assertThat(value(first, "SELECT n FROM counter")).isEqualTo("" + THREADS * Racing.ROUNDS);
    }
  }
}
