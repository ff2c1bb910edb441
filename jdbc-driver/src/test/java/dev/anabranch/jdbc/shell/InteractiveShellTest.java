package dev.anabranch.jdbc.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.jdbc.tool.ToolSession;
import dev.anabranch.storage.config.Settings;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.DumbTerminal;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class InteractiveShellTest {
  @AutoClose private final ToolSession session = ToolSession.open(new Settings("mem:", Map.of()));
  @TempDir private Path folder;

  /** What the screen shows after these keys. Ctrl-C is pressed whenever a progress bar shows. */
  private String type(String keys, boolean impatient) throws IOException {
    Terminal[] terminal = new Terminal[1];
    ByteArrayOutputStream screen =
        new ByteArrayOutputStream() {
          @Override
          public void flush() {
            String shown = toString(UTF_8);
            if (impatient && shown.lastIndexOf('%') > shown.lastIndexOf('\r')) {
              terminal[0].raise(Terminal.Signal.INT);
            }
          }
        };
    terminal[0] =
        new DumbTerminal(
            "test", "dumb", new ByteArrayInputStream(keys.getBytes(UTF_8)), screen, UTF_8);
    terminal[0].setSize(new Size(70, 20));
    new InteractiveShell(session, terminal[0], OutputFormat.TABLE, folder.resolve("history")).run();
    return screen.toString(UTF_8);
  }

  @Test
  void followsTheBranchAndSurvivesErrors() throws IOException {
    String screen =
        type(
            """
            CREATE BRANCH dev; USE BRANCH dev;
            SELECT * FROM missing;
            BEGIN;
            SELECT 'a;
            b\\c!!' AS
            text; -- done
            SHOW LOG;
            format json
            SELECT 1 AS n;
            exit
            SELECT 'too late';
            """,
            false);
    assertThat(screen)
        .containsSubsequence(
            "main> ",
            "dev> ",
            "Error 42P01",
            "dev*> ",
            "b\\c!!",
            "(1 row)",
            "-- row 1 --",
            "commitHash      | ",
            "{\"n\":1}",
            "rolled back")
        .doesNotContain("too late");
    assertThat(Files.readString(folder.resolve("history"))).contains("SHOW LOG;");
  }

  @Test
  void keepsAnErasureOutOfItsHistory() throws IOException {
    assertThat(type("CREATE TABLE t AS SELECT 1 AS id;\nERASE FROM t WHERE id = 1;\n", false))
        .contains("erased");
    assertThat(Files.readString(folder.resolve("history")))
        .contains("CREATE")
        .doesNotContain("ERASE");
  }

  @Test
  void showsProgressAndCancels() throws IOException {
    assertThat(
            type(
                "SELECT max(md5('' || x)) FROM generate_series(1, 1000000000000) g(x);\nSELECT 6 * 7;\n",
                true))
        .containsSubsequence("0%", "Error 57014", "42");
  }

  @Test
  void completesByContext() throws IOException {
    type(
        """
        CREATE SCHEMA raw; CREATE TABLE raw.eggs (weight INT);
        CREATE TABLE "order" (id INT, "ship to" VARCHAR);
        CREATE BRANCH load/day-1; CREATE TAG "v 1";
        """,
        false);
    assertThat(at("USE BRANCH lo")).containsExactly("load/day-1", "main");
    assertThat(at("SELECT * FROM t AT tag ")).containsExactly("\"v 1\"");
    assertThat(at("MERGE BRANCH x INTO ")).containsExactly("load/day-1", "main", "\"v 1\"");
    assertThat(at("INSERT INTO ")).contains("\"order\"", "raw.eggs").doesNotContain("main");
    assertThat(at("SELECT * FROM \"order\" o WHERE o.")).containsExactly("o.id", "o.\"ship to\"");
    assertThat(at("select * from raw.eggs wh")).contains("weight", "where");
  }

  private List<String> at(String line) {
    return new Completions(session).at(line, line.length());
  }

  @Test
  void knowsWhenAStatementIsFinished() {
    assertThat(List.of("", "-- a", "x;", "x; /* ' */ ", "'it''s';", "E'\\'';", "'\\';", "`'`;"))
        .allMatch(StatementText::isComplete);
    assertThat(List.of("x", "x -- ;", "';", "\";", "x; /* ;", "x; y", "E'\\';"))
        .noneMatch(StatementText::isComplete);
  }
}
