package dev.anabranch.sqllogic.packaging;

import static dev.anabranch.sqllogic.packaging.Jvm.JAR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.anabranch.sqllogic.packaging.Jvm.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the launcher through a link, from a folder with a space in its name. */
@DisabledOnOs(OS.WINDOWS)
@Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LauncherIT {
  private static final String MEMORY = "jdbc:anabranch:mem:";
  private static final String[] QUERY = {
    MEMORY, "--format", "csv", "-c", "SELECT ' * $x ' AS \"a b\""
  };
  private static final Outcome ANSWER = new Outcome(0, "a b\n * $x \n", "");
  private static final int TERMINATED = 143;

  @TempDir Path folder;
  private Path jar;
  private Path cacheHome;
  private Path javaHome;

  @BeforeEach
  void install() throws IOException {
    Path home = Files.createDirectory(folder.resolve("my tools"));
    jar = Files.copy(JAR, home.resolve("anabranch.jar"));
    Files.copy(JAR.resolveSibling("anabranch"), home.resolve("anabranch"));
    Files.createSymbolicLink(folder.resolve("link"), Path.of("my tools/anabranch"));
    cacheHome = folder.resolve("cache");
    useJava(Jvm.own(folder), "");
  }

  /** A Java that runs some shell commands first, and logs the classes of its last run. */
  private void useJava(Jvm real, String first) throws IOException {
    javaHome = folder.resolve("my java");
    Path java = Files.createDirectories(javaHome.resolve("bin")).resolve("java");
    Files.writeString(
        java,
        "#!/bin/sh\n%s\nexec '%s/bin/java' -Xmx512m -Xlog:class+load:file=classes.log::filecount=0 \"$@\"\n"
            .formatted(first, real.home()));
    Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));
  }

  private void whenArchiving(String commands) throws IOException {
    useJava(Jvm.own(folder), "case $* in *ArchiveClassesAtExit*) " + commands + " ;; esac");
  }

  private Process start(String... arguments) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(Stream.of("./link"), Stream.of(arguments)).toList());
    builder.environment().keySet().removeIf(name -> name.matches(".*JAVA.*_OPTIONS|ANABRANCH_JAR"));
    builder.environment().put("JAVA_HOME", javaHome.toString());
    builder.environment().put("XDG_CACHE_HOME", cacheHome.toString());
    return builder.directory(folder.toFile()).start();
  }

  private static Outcome finish(Process process, String input) throws Exception {
    try {
      process.getOutputStream().write(input.getBytes(UTF_8));
      process.getOutputStream().close();
      String out = new String(process.getInputStream().readAllBytes(), UTF_8);
      String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
      return new Outcome(process.waitFor(), out, err);
    } finally {
      process.destroyForcibly();
    }
  }

  private Outcome run(String... arguments) throws Exception {
    return finish(start(arguments), "");
  }

  private List<Path> cached(String ending) throws IOException {
    try (Stream<Path> files = Files.list(cacheHome.resolve("anabranch"))) {
      return files.filter(file -> file.toString().endsWith(ending)).toList();
    }
  }

  private void assertRunsFromTheArchive() throws Exception {
    Files.deleteIfExists(folder.resolve("classes.log"));
    assertThat(run(QUERY)).isEqualTo(ANSWER);
    assertThat(Files.readAllLines(folder.resolve("classes.log")))
        .filteredOn(line -> line.matches(".*\\.(parse\\.Grammar|picocli\\.CommandLine) source.*"))
        .hasSize(2)
        .allMatch(line -> line.contains("shared objects file"));
  }

  @Test
  void twoFirstUsesLeaveOneArchiveThatLaterOnesRunFrom() throws Exception {
    Process first = start(QUERY);
    Process second = start(MEMORY, "--format", "csv");
    assertThat(finish(second, "SELECT 1 AS piped;")).isEqualTo(new Outcome(0, "piped\n1\n", ""));
    assertThat(finish(first, "")).isEqualTo(ANSWER);
    assertThat(cached("")).hasSize(2);
    Path archive = cached(".jsa").get(0);
    FileTime made = Files.getLastModifiedTime(archive);

    assertRunsFromTheArchive();
    assertThat(Files.getLastModifiedTime(archive)).isEqualTo(made);
    assertThat(run(MEMORY, "-c", "SELECT nothing").exitCode()).isOne();
    assertThat(run("--no-such-option").exitCode()).isEqualTo(2);

    Files.delete(archive);
    Files.writeString(archive, "damaged");
    assertThat(run(QUERY)).isEqualTo(ANSWER);
  }

  @Test
  void aJavaThatMakesNoArchiveIsAskedOnceForEachJar() throws Exception {
    cacheHome = folder.resolve("my cache");
    Path asked = folder.resolve("asked");
    whenArchiving("echo once >>'" + asked + "'; echo noise; echo noise >&2; exit 1");
    assertThat(run(QUERY)).isEqualTo(ANSWER);
    assertThat(run("--version").exitCode()).isZero();
    assertThat(Files.readAllLines(asked)).hasSize(1);
    List<Path> before = cached("");

    Files.setLastModifiedTime(jar, FileTime.fromMillis(0));
    assertThat(run("--version").exitCode()).isZero();
    assertThat(Files.readAllLines(asked)).hasSize(2);
    assertThat(cached("")).hasSize(1).doesNotContainAnyElementsOf(before);
  }

  /** A file in the folder's place stops even the superuser, whom permissions do not. */
  @Test
  void itRunsWithNoCacheAndIsItselfTheJvm() throws Exception {
    Files.createFile(cacheHome);
    assertThat(run(QUERY)).isEqualTo(ANSWER);

    assertThat(run("jdbc:anabranch:./lake", "-c", "SHOW BRANCHES").exitCode()).isZero();
    Process server = start("serve", "jdbc:anabranch:./lake", "--port", "0");
    try {
      assertThat(server.inputReader().readLine()).contains("http://");
      assertThat(server.info().command())
          .hasValueSatisfying(path -> assertThat(path).endsWith("/java"));
      server.destroy();
      assertThat(server.waitFor()).isEqualTo(TERMINATED);
    } finally {
      server.destroyForcibly();
    }
  }

  @Test
  void aSignalWhileItArchivesLeavesNothingBehind() throws Exception {
    cacheHome = folder.resolve("my cache");
    Path child = folder.resolve("child");
    whenArchiving("echo $$ >'" + child + "'; kill -s TERM $PPID; exec sleep 600");
    assertThat(run(QUERY)).isEqualTo(new Outcome(TERMINATED, "", ""));
    assertThat(ProcessHandle.of(Long.parseLong(Files.readString(child).strip()))).isEmpty();
    assertThat(cached("")).isEmpty();
  }

  @Test
  @Tag("servers")
  void java25RunsFromItsOwnArchive() throws Exception {
    useJava(Jvm.find(25, folder).orElseGet(() -> abort("Java 25 is not installed.")), "");
    assertRunsFromTheArchive();
  }
}
