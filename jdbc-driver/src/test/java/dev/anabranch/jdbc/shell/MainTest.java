package dev.anabranch.jdbc.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MainTest {
  private static final String MEMORY = "jdbc:anabranch:mem:";

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  private int run(String input, String... arguments) {
    return Main.run(
        arguments,
        new ByteArrayInputStream(input.getBytes(UTF_8)),
        new PrintWriter(out),
        new PrintWriter(err));
  }

  @Test
  void printsEachResult() {
    assertThat(
            run(
                "",
                MEMORY,
                "-c",
                "CREATE TABLE t (name VARCHAR, n INT); INSERT INTO t VALUES ('a;b', 100), (NULL, 2); SELECT * FROM t ORDER BY 1"))
        .isZero();
    assertThat(out.toString().lines())
        .containsExactly(
            "OK", "OK, 2 rows", "name |   n", "-----+----", "a;b  | 100", "NULL |   2", "(2 rows)");
  }

  @Test
  void stopsAtTheFirstErrorAndKeepsWhatCameBefore() {
    assertThat(run("SELECT 'first'; SELECT * FROM missing; SELECT 'last'", MEMORY)).isEqualTo(1);
    assertThat(out.toString()).contains("first").doesNotContain("last");
    assertThat(err.toString()).startsWith("Error 42P01: ").contains("missing").hasLineCount(1);
  }

  @Test
  void readsAScriptAndShowsControlCharactersAsText(@TempDir Path folder) throws IOException {
    Path script =
        Files.writeString(
            folder.resolve("script.sql"), "\uFEFF-- a comment\nSELECT '까치' || chr(27) AS bird;\n");
    assertThat(run("", MEMORY + "?thread=1", "-f", script.toString())).isZero();
    assertThat(out.toString()).contains("까치\\x1b");
    assertThat(err.toString()).startsWith("Warning: ").contains("threads");
  }

  @Test
  void explainsWrongUse() {
    assertThat(run("", MEMORY, "-f", "missing.sql")).isEqualTo(1);
    assertThat(run("", "jdbc:other:x", "-c", "SELECT 1")).isEqualTo(1);
    assertThat(run("", MEMORY, "-c", "SELECT 1", "-f", "x")).isEqualTo(2);
    assertThat(err.toString())
        .contains(
            "missing.sql: there is no such file", "must start with jdbc:anabranch:", "Usage:");
  }
}
