package dev.anabranch.jdbc.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CloneCommandTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  private int run(String... arguments) {
    out.getBuffer().setLength(0);
    return Main.run(
        arguments, InputStream.nullInputStream(), new PrintWriter(out), new PrintWriter(err));
  }

  @Test
  void clonesSomeBranchesToADepthAndRefusesATargetInUse(@TempDir Path folder) {
    String lake = folder.resolve("o'lake").toString();
    String clone = folder.resolve("clone").toString();
    run(
        "jdbc:anabranch:" + lake,
        "-c",
        "CREATE TABLE t AS SELECT 1 AS n; UPDATE t SET n = 2; CREATE BRANCH a; CREATE BRANCH b");

    assertThat(run("clone", lake, clone, "-b", "main", "--branch", "a", "--depth", "1")).isZero();
    assertThat(out.toString()).startsWith("Cloned " + lake + ": 3 commits");
    assertThat(
            run(
                "jdbc:anabranch:" + clone,
                "--format",
                "csv",
                "-c",
                "SELECT refName, n FROM sys.refs, t"))
        .isZero();
    assertThat(out.toString().lines())
        .containsExactly("refName,n", "a,2", "main,2", "origin/a,2", "origin/main,2");
    assertThat(run("jdbc:anabranch:" + clone, "-c", "SELECT * FROM t AT REF main~1")).isEqualTo(1);

    assertThat(run("clone", "jdbc:anabranch:" + lake, "jdbc:anabranch:" + clone)).isEqualTo(1);
    assertThat(err.toString()).contains("shallow clone", "needs an empty warehouse");
  }
}
