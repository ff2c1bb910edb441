package dev.anabranch.sqllogic.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.object.ObjectStore;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nobody asked for an automatic compaction or flush, so its failure fails nobody's statement. */
class FailedCompactionTest {
  /** Enough for small files to be compacted twice. */
  private static final int INSERTS = 36;

  private static final Map<String, String> FLUSH_OFTEN = Map.of("debug.tail_commits", "1");

  /** One row goes to a tail, and a flush compacts. With 3,000 the insert itself compacts. */
  @ParameterizedTest
  @ValueSource(ints = {1, 3000})
  void damagedSmallFileFailsOnlyItsReaders(int rows) throws SQLException {
    MemoryStore store = new MemoryStore();
    try (Client client = Mounts.connect(store)) {
      client.runAll(List.of("CREATE TABLE t (n INT)", "INSERT INTO t VALUES (0)"));
    }
    String damaged = dataFiles(store).get(0);
    byte[] whole = store.read(damaged);
    Damage.TRUNCATED.inflict(store, damaged, new Random(1));
    try (Client client = Mounts.connect(store, FLUSH_OFTEN)) {
      for (int n = 1; n <= INSERTS; n++) {
        client.run("INSERT INTO t SELECT %d FROM generate_series(1, %d)".formatted(n, rows));
        client.run("FLUSH CATALOG");
      }
      assertThat(client.run("SELECT count(*) FROM t WHERE n > 0"))
          .containsExactly("" + INSERTS * rows);
      client.assertFails("SELECT sum(n) FROM t", "58", damaged);
    }
    store.put(damaged, whole);
    try (Client client = Mounts.connect(store)) {
      assertThat(client.run("SELECT count(*), count(DISTINCT n) FROM t"))
          .containsExactly((INSERTS * rows + 1) + "|" + (INSERTS + 1));
      client.run("CHECK CATALOG");
    }
  }

  private static List<String> dataFiles(ObjectStore store) {
    return Workload.tableFiles(store).stream().filter(key -> key.endsWith(".parquet")).toList();
  }

  @Test
  void storeThatRefusesEveryDataFileStillTakesSmallCommits() throws SQLException {
    MemoryStore store = new MemoryStore();
    ObjectStore refusing =
        new InterceptedStore(store) {
          @Override
          protected <T> T call(Kind kind, String key, Supplier<T> effect) {
            if (key.endsWith(".parquet")) {
              throw failure(kind, key);
            }
            return effect.get();
          }
        };
    try (Client client = Mounts.connect(refusing, FLUSH_OFTEN)) {
      client.run("CREATE TABLE t (n INT PRIMARY KEY)");
      for (int n = 1; n <= INSERTS; n++) {
        client.run("INSERT INTO t VALUES (" + n + ")");
      }
      client.run("CREATE TAG v1");
      client.assertFails("FLUSH CATALOG", "58030", ".parquet");
    }
    try (Client client = Mounts.connect(store)) {
      assertThat(client.run("FLUSH CATALOG")).containsExactly("true|Flushed 1 table");
      assertThat(client.run("SELECT count(*) FROM t AT TAG v1")).containsExactly("" + INSERTS);
      client.run("CHECK CATALOG");
    }
  }

  @Test
  @Tag("servers")
  void valuesThatOutgrowTheHeapTogetherAreAllInserted(@TempDir Path folder) throws Exception {
    Process process =
        Jvm.command(
                List.of("-Xmx256m", "-XX:+ExitOnOutOfMemoryError"),
                LargeValues.class.getName(),
                folder.toString())
            .redirectError(Redirect.INHERIT)
            .start();
    try {
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.waitFor()).as(output).isZero();
    } finally {
      process.destroyForcibly();
    }
    try (Client client = new Client(folder.toString(), Map.of())) {
      assertThat(client.run("SELECT count(DISTINCT n), min(length(text)), count(*) FROM t"))
          .containsExactly(INSERTS + "|" + LargeValues.LENGTH + "|" + INSERTS);
    }
  }

  /** Each value compresses to a tiny file, so compaction takes them all. */
  static final class LargeValues {
    static final int LENGTH = 8 << 20;

    private LargeValues() {}

    public static void main(String[] arguments) throws SQLException {
      try (Client client = new Client(arguments[0], Map.of())) {
        client.run("CREATE TABLE t (n INT PRIMARY KEY, text VARCHAR)");
        PreparedStatement insert =
            client.connection().prepareStatement("INSERT INTO t VALUES (?, ?)");
        for (int n = 0; n < INSERTS; n++) {
          insert.setInt(1, n);
          insert.setString(2, Character.toString('0' + n).repeat(LENGTH));
          insert.executeUpdate();
        }
      }
    }
  }
}
