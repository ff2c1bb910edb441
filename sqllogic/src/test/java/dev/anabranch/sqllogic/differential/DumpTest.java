package dev.anabranch.sqllogic.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.jdbc.shell.Main;
import dev.anabranch.sqllogic.faults.Jvm;
import dev.anabranch.sqllogic.loading.Postgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What {@code pg_dump} writes of an application's database runs in the shell, and gives a database
 * that acts the same.
 */
@Tag("servers")
class DumpTest {
  private static final Path FOLDER = Path.of("src/test/resources/differential");

  @Test
  void theCopyActsAsTheOriginal(@TempDir Path scratch) throws Exception {
    String url = "jdbc:anabranch:" + scratch.resolve("lake") + "?time_zone=UTC";
    try (Postgres server = new Postgres();
        Connection theirs = server.connect()) {
      assertThat(Answer.of(theirs, Files.readString(FOLDER.resolve("shop.sql"))).message())
          .isEmpty();
      Path dump = scratch.resolve("dump.sql");
      server.dump(dump);
      Process shell =
          Jvm.command(List.of(), Main.class.getName(), url, "-f", dump.toString())
              .redirectErrorStream(true)
              .start();
      String output = new String(shell.getInputStream().readAllBytes(), UTF_8);
      assertThat(shell.waitFor()).as(output).isZero();

      try (Connection ours = DriverManager.getConnection(url)) {
        for (String sql : Files.readAllLines(FOLDER.resolve("shop-probes.sql"))) {
          Answer expected = Answer.of(theirs, sql);
          Answer actual = Answer.of(ours, sql);
          assertThat(expected.state()).as(sql).doesNotStartWith("42");
          assertThat(actual.state())
              .as(sql + " " + actual)
              .matches(expected.state().startsWith("22") ? "22..." : expected.state());
          assertThat(actual.rows()).as(sql).isEqualTo(expected.rows());
        }
      }
    }
  }
}
