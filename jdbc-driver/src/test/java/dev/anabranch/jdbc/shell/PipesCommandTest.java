package dev.anabranch.jdbc.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PipesCommandTest {
  @TempDir Path folder;
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  private int run(String... arguments) {
    return Main.run(
        arguments, InputStream.nullInputStream(), new PrintWriter(out), new PrintWriter(err));
  }

  @Test
  void aFailingPipeIsLoggedAndTheOthersRun() throws IOException {
    String url = "jdbc:anabranch:" + folder.resolve("lake");
    Path file = Files.writeString(folder.resolve("in.csv"), "id\n1\n2\n");
    Path properties =
        Files.writeString(folder.resolve("secrets"), "source.down.url=jdbc:none:?password=hush\n");
    run(
        url,
        "-c",
        "CREATE TABLE t (id INT); CREATE PIPE a AS SYNC TABLE u FROM down MODE FULL APPEND;"
            + "CREATE PIPE \"b c\" AS COPY INTO t FROM '"
            + file
            + "'");
    out.getBuffer().setLength(0);

    assertThat(run("pipes", url, "--properties", properties.toString())).isOne();
    run("pipes", url);
    assertThat(out.toString())
        .doesNotContain("hush")
        .containsSubsequence(
            "Z a: error 58S01: No JDBC driver",
            "Z b c: 2 rows in ",
            "Z a: error 42704",
            "Z b c: 0 rows in ")
        .hasLineCount(4);
  }

  @Test
  void aTimeNeedsItsUnit() {
    assertThat(run("pipes", "jdbc:anabranch:mem:", "--every", "30")).isEqualTo(2);
    assertThat(err.toString()).contains("such as 30s");
  }
}
