package dev.anabranch.sqllogic.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jar relocates Arrow, and a JVM with no flag refuses Arrow's own IPC classes. */
class PackagedArrowIT {
  @TempDir Path folder;

  @Test
  void streamsAndFilesNeedNoFlag() throws Exception {
    assertThat(Jvm.own(folder).program(Jvm.JAR, ArrowStory.class))
        .isEqualTo(new Jvm.Outcome(0, "20000100000 bird 6", ""));
  }

  @Test
  @Tag("servers")
  void thePythonExampleWritesOnABranch() throws Exception {
    assertThat(python("../examples/python/branch.py", Jvm.JAR.toString()))
        .endsWith("main pan=30.00 pot=24.00", "sale pan=25.00 pot=19.00");
  }

  @Test
  @Tag("servers")
  void theCodecsAreInTheJar() throws Exception {
    python("src/test/resources/interop/arrow_files.py", "write", folder.toString());
    assertThat(
            Jvm.own(folder)
                .shell(
                    Jvm.JAR,
                    "jdbc:anabranch:mem:",
                    "-c",
                    "SELECT count(DISTINCT note) FROM read_arrow('many/')")
                .out())
        .contains("150000");
  }

  private static List<String> python(String... arguments) throws Exception {
    ProcessBuilder builder = new ProcessBuilder("arrow-python").redirectErrorStream(true);
    builder.command().addAll(List.of(arguments));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    Process process = builder.start();
    List<String> lines = process.inputReader(UTF_8).lines().toList();
    assertThat(process.waitFor()).as(String.join("\n", lines)).isZero();
    return lines;
  }
}
