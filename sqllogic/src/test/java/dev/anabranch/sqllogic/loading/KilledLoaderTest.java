package dev.anabranch.sqllogic.loading;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Two runners follow MySQL under a workload, and are killed at random. Each transaction keeps the
 * sum of all balances, so a commit with part of one would show. {@code -Dcapture.kills} sets how
 * many.
 */
@Tag("servers")
class KilledLoaderTest {
  private static final int ACCOUNTS = 200;
  private static final String TOTAL =
      "SELECT (SELECT sum(balance) FROM accounts %1$s) + (SELECT coalesce(sum(amount), 0) FROM fees %1$s)";

  @TempDir Path folder;
  private volatile boolean working = true;

  @Test
  void theTablesEndEqualToTheSource() throws Exception {
    String url = "jdbc:anabranch:" + folder.resolve("lake");
    ExecutorService threads = Executors.newFixedThreadPool(2);
    try (Mysql mysql = new Mysql();
        Database lake = Database.open(url, mysql.properties())) {
      mysql.root.run(
          "CREATE TABLE accounts (id INT PRIMARY KEY, balance INT)",
          "CREATE TABLE fees (id INT AUTO_INCREMENT PRIMARY KEY, amount INT)",
          "INSERT INTO accounts WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < "
              + (ACCOUNTS - 1)
              + ") SELECT i, 100 FROM n");
      lake.run(
          "CREATE PIPE a AS SYNC SCHEMA public FROM src MODE INCREMENTAL DEDUPED CDC",
          "CREATE PIPE b AS SYNC TABLE history FROM src.fees MODE INCREMENTAL APPEND CDC");
      int commitsBefore = lake.rows("SHOW LOG").size();
      Properties properties = new Properties();
      properties.putAll(mysql.properties());
      try (Writer file = Files.newBufferedWriter(folder.resolve("properties"))) {
        properties.store(file, null);
      }

      Future<?> workload = threads.submit(() -> work(mysql));
      int kills = Integer.getInteger("capture.kills", 4) / 2;
      Future<?> other = threads.submit(() -> runAndKill(url, kills, new Random(1)));
      runAndKill(url, kills, new Random(2));
      other.get();
      working = false;
      workload.get();
      lake.run("REFRESH PIPE a", "REFRESH PIPE b");

      for (String rows :
          List.of("SELECT * FROM accounts ORDER BY id", "SELECT * FROM fees ORDER BY id")) {
        assertThat(lake.rows(rows)).isEqualTo(mysql.root.rows(rows));
      }
      assertThat(lake.rows("SELECT id FROM history ORDER BY id"))
          .isEqualTo(mysql.root.rows("SELECT id FROM fees ORDER BY id"));
      int commits = lake.rows("SHOW LOG").size() - commitsBefore;
      assertThat(commits).isGreaterThan(2);
      for (int back = 0; back < commits; back++) {
        assertThat(lake.value(TOTAL.formatted("AT REF main~" + back)))
            .isEqualTo("" + 100 * ACCOUNTS);
      }
    } finally {
      working = false;
      threads.shutdown();
    }
  }

  /** Each life lasts a round or two, and then some part of the next. */
  private Void runAndKill(String url, int kills, Random random) throws Exception {
    for (int kill = 0; kill < kills; kill++) {
      Process runner =
          new ProcessBuilder(
                  Server.java(
                      "dev.anabranch.jdbc.shell.Main",
                      "pipes",
                      url,
                      "--every",
                      "1s",
                      "--properties",
                      folder.resolve("properties").toString()))
              .redirectErrorStream(true)
              .start();
      try (BufferedReader log = runner.inputReader()) {
        for (int lines = 1 + random.nextInt(3); lines > 0; lines--) {
          assertThat(log.readLine()).matches("\\S+ [ab]: \\d+ rows? in \\d+ ms");
        }
        Thread.sleep(random.nextInt(1000));
        assertThat(runner.isAlive()).isTrue();
      } finally {
        runner.destroyForcibly().waitFor();
      }
    }
    return null;
  }

  private Void work(Mysql mysql) throws Exception {
    Random random = new Random(3);
    int[] ids = IntStream.range(0, ACCOUNTS).toArray();
    try (Database source = mysql.connect()) {
      for (int next = ACCOUNTS; working; next++) {
        int payer = random.nextInt(ACCOUNTS);
        String from = " WHERE id = " + ids[payer];
        source.run(
            "BEGIN",
            "UPDATE accounts SET balance = balance - 3" + from,
            "INSERT INTO fees (amount) VALUES (1)",
            "UPDATE accounts SET balance = balance + 2 WHERE id = "
                + ids[random.nextInt(ACCOUNTS)]);
        switch (random.nextInt(4)) {
          case 0 -> source.run("ROLLBACK");
          case 1 -> source.run("COMMIT");
          case 2 -> {
            source.run("UPDATE accounts SET id = " + next + from, "COMMIT");
            ids[payer] = next;
          }
          default -> {
            source.run(
                "INSERT INTO accounts SELECT " + next + ", balance FROM accounts" + from,
                "DELETE FROM accounts" + from,
                "COMMIT");
            ids[payer] = next;
          }
        }
        if (next % 500 == 0) {
          source.run("FLUSH BINARY LOGS");
        }
        Thread.sleep(5);
      }
    }
    return null;
  }
}
