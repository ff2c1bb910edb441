package dev.anabranch.sqllogic.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Four processes race on one branch, and each is killed at a random moment, round after round.
 * {@code -Dkills=200} is the long form.
 */
@Tag("servers")
class KilledWritersTest {
  private static final int WRITERS = 4;
  private static final int KILLS = Integer.getInteger("kills", WRITERS);
  private static final int KILLED = 128 + 9;

  @TempDir Path folder;

  /** How many of a writer's entries were acknowledged. */
  private record Life(String name, int entries) {}

  @Test
  void onDisk() throws Exception {
    killWritersOf(folder.resolve("lake").toString());
  }

  @Test
  void onMinio() throws Exception {
    try (Minio minio = new Minio(folder)) {
      killWritersOf(minio.location());
    }
  }

  private void killWritersOf(String location) throws Exception {
    try (Client client = new Client(location, Map.of())) {
      client.runAll(Writer.TABLES);
    }
    List<String> options = new ArrayList<>(List.of("-Xmx256m", "-Xlog:disable"));
    List<Life> lives = new ArrayList<>();
    if (KILLS > 2 * WRITERS) {
      options.addAll(Jvm.shareClassesOf(folder, Writer.class.getName(), location, "first", "2"));
      lives.add(new Life("first", Writer.WARM_UP_ENTRIES));
    }
    ExecutorService watchers = Executors.newFixedThreadPool(WRITERS);
    try {
      for (int kill = 0; kill < KILLS; kill += WRITERS) {
        CountDownLatch ready = new CountDownLatch(WRITERS);
        List<Callable<Life>> round = new ArrayList<>();
        for (int id = kill; id < kill + WRITERS; id++) {
          String name = "w" + id;
          // Half of the writers flush all the time, and the others leave long tails.
          String bound = id % 2 == 0 ? "2" : "1000";
          ProcessBuilder writer =
              Jvm.command(options, Writer.class.getName(), location, name, bound);
          round.add(() -> live(writer, name, ready));
        }
        for (Future<Life> life : watchers.invokeAll(round)) {
          lives.add(life.get());
        }
      }
    } finally {
      watchers.shutdownNow();
    }
    verify(location, lives);
  }

  private Life live(ProcessBuilder command, String name, CountDownLatch ready)
      throws IOException, InterruptedException {
    Path errors = folder.resolve(name + ".log");
    Process writer = command.redirectError(errors.toFile()).start();
    try (BufferedReader acknowledgements = writer.inputReader()) {
      int entries = skip(acknowledgements, Writer.WARM_UP_ENTRIES);
      ready.countDown();
      ready.await();
      assertThat(entries).as(Files.readString(errors)).isEqualTo(Writer.WARM_UP_ENTRIES);
      writer.getOutputStream().write(0);
      writer.getOutputStream().flush();
      // The wait is a random share of an entry's time, however fast this machine is.
      Random random = new Random();
      long start = System.nanoTime();
      int more = 1 + random.nextInt(3);
      entries += skip(acknowledgements, more);
      Thread.sleep(random.nextLong(1 + (System.nanoTime() - start) / more / 1_000_000));
      // Unlike the process's own method, this leaves its output readable.
      writer.toHandle().destroyForcibly();
      assertThat(writer.waitFor()).as(Files.readString(errors)).isEqualTo(KILLED);
      return new Life(name, entries + skip(acknowledgements, Integer.MAX_VALUE));
    } finally {
      writer.destroyForcibly();
    }
  }

  private static int skip(BufferedReader lines, int most) throws IOException {
    int count = 0;
    while (count < most && lines.readLine() != null) {
      count++;
    }
    return count;
  }

  private static void verify(String location, List<Life> lives) throws SQLException {
    int unacknowledged;
    try (Client client = new Client(location, Map.of())) {
      unacknowledged = verifyEntries(client, lives);
      client.runAll(List.of("CHECK CATALOG", "FLUSH CATALOG"));
    }
    try (Client client = new Client(location, Map.of())) {
      assertThat(verifyEntries(client, lives)).as("once flushed").isEqualTo(unacknowledged);
      client.run("CHECK CATALOG");
    }
    System.out.printf(
        "%d kills: %d entries were acknowledged, and %d more landed just before a kill.%n",
        KILLS, Writer.LANES * lives.stream().mapToInt(Life::entries).sum(), unacknowledged);
  }

  /** Returns how many landed without an acknowledgement. */
  private static int verifyEntries(Client client, List<Life> lives) throws SQLException {
    int unacknowledged = 0;
    for (Life life : lives) {
      for (int lane = 0; lane < Writer.LANES; lane++) {
        String writer = Writer.laneOf(life.name(), lane);
        String query = "SELECT entry FROM %s WHERE writer = '" + writer + "' ORDER BY entry";
        List<String> debits = client.run(query.formatted("debits"));
        assertThat(debits)
            .as("%s: none lost or doubled", life)
            .isIn(entries(life.entries()), entries(life.entries() + 1));
        assertThat(client.run(query.formatted("credits")))
            .as("%s: none torn", life)
            .isEqualTo(debits);
        unacknowledged += debits.size() - life.entries();
      }
    }
    return unacknowledged;
  }

  private static List<String> entries(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toList();
  }
}
