package dev.anabranch.sqllogic.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.anabranch.jdbc.rest.RestServer;
import dev.anabranch.sqllogic.faults.Jvm;
import dev.anabranch.storage.config.Settings;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Other engines see every acknowledged row while a process writes, and after it was killed. */
@Tag("servers")
class LiveWriterTest {
  private static final String SUMMARY = "SELECT count(*), max(id) FROM %s.public.t";

  /** Inserts 1, 2, 3 and so on, and prints each number once it is committed. */
  public static final class Inserter {
    private Inserter() {}

    public static void main(String[] arguments) throws SQLException, InterruptedException {
      try (Lake lake = new Lake(arguments[0], Map.of())) {
        for (int id = Integer.parseInt(arguments[1]); !System.out.checkError(); id++) {
          lake.run("INSERT INTO t VALUES (" + id + ")");
          System.out.println(id);
          Thread.sleep(10);
        }
      }
    }
  }

  /** The count of rows and the highest id, joined by a bar. */
  private interface Engine {
    String summary() throws Exception;
  }

  @Test
  void eachEngineSeesEveryAcknowledgedRow(@TempDir Path folder) throws Exception {
    try (Lake lake = new Lake(folder, Map.of())) {
      lake.run("CREATE TABLE t (id INT PRIMARY KEY)");
    }
    try (Lake lake = new Lake(folder, Map.of());
        RestServer server =
            new RestServer(
                new Settings(folder.toString(), Map.of()),
                false,
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                null)) {
      Spark spark = Spark.shared();
      spark.catalog("live", lake.catalogOptions("main"));
      spark.catalog("live_rest", Map.of("type", "rest", "uri", server.url()));
      List<Engine> engines =
          List.of(
              () -> spark.lines(SUMMARY.formatted("live")).get(0),
              () -> spark.lines(SUMMARY.formatted("live_rest")).get(0),
              () -> {
                JsonNode rows =
                    new ObjectMapper()
                        .readTree(
                            PyIceberg.run("read_tables.py", List.of(server.url(), "main/t"))
                                .get(0));
                return rows.size() + "|" + rows.get(rows.size() - 1).get("id");
              });
      for (Engine engine : engines) {
        String next = lake.lines("SELECT count(*) + 1 FROM t").get(0);
        Process writer =
            Jvm.command(List.of("-Xmx256m"), Inserter.class.getName(), folder.toString(), next)
                .redirectError(Redirect.INHERIT)
                .start();
        try (BufferedReader acknowledged = writer.inputReader(UTF_8)) {
          assertHasAtLeast(latest(acknowledged), engine);
          int last = latest(acknowledged);
          writer.destroyForcibly().waitFor();
          assertHasAtLeast(last, engine);
          assertThat(lake.lines(SUMMARY.formatted("lake"))).containsExactly(engine.summary());
        } finally {
          writer.destroyForcibly();
        }
      }
      // Spark also flushes changes of rows that are in files, and folds the tiny files.
      for (int id = 1; id <= 20; id++) {
        lake.run("INSERT INTO t VALUES (-%d); DELETE FROM t WHERE id = %1$d - 1".formatted(id));
        String sum = "SELECT count(*), sum(id) FROM %s.public.t";
        assertThat(spark.lines(sum.formatted("live"))).isEqualTo(lake.lines(sum.formatted("lake")));
      }
    }
  }

  private static int latest(BufferedReader numbers) throws IOException {
    String line = numbers.readLine();
    while (numbers.ready()) {
      line = numbers.readLine();
    }
    return Integer.parseInt(line);
  }

  private static void assertHasAtLeast(int rows, Engine engine) throws Exception {
    String[] seen = engine.summary().split("\\|", 2);
    assertThat(Integer.parseInt(seen[0])).isGreaterThanOrEqualTo(rows);
    assertThat(seen[1]).isEqualTo(seen[0]);
  }
}
