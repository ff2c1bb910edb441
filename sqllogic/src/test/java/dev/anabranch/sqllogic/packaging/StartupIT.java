package dev.anabranch.sqllogic.packaging;

import static dev.anabranch.sqllogic.packaging.Jvm.JAR;
import static dev.anabranch.sqllogic.packaging.Jvm.Outcome.SILENT_SUCCESS;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Counts the classes that a new JVM needs for its first row. With one core none is preloaded. */
class StartupIT {
  private static final String MEMORY = "jdbc:anabranch:mem:";
  private static final String FOLDER = "jdbc:anabranch:./lake";
  private static final String FROM_THE_JAR = "dev\\.anabranch\\.\\S+ source: .*anabranch\\.jar";
  private static final String GENERATED = "dev\\.anabranch\\.\\S+\\$\\$Lambda\\S+ source: .*";

  @TempDir Path folder;

  private List<String> log(int cores, String... arguments) throws Exception {
    List<String> flags =
        List.of(
            "-Xmx512m",
            "-XX:ActiveProcessorCount=" + cores,
            "-Xlog:class+load,class+init:file=classes.log:none:filecount=0");
    assertThat(Jvm.own(folder).flagged(flags, JAR, FirstStatements.class, arguments))
        .isEqualTo(SILENT_SUCCESS);
    Path file = folder.resolve("classes.log");
    List<String> lines = Files.readAllLines(file);
    Files.delete(file);
    return lines;
  }

  private static List<String> loaded(List<String> log, String pattern) {
    return log.stream().filter(line -> line.matches(pattern)).toList();
  }

  private static List<String> untilTheFirstRow(List<String> log) {
    String mark = FirstStatements.Arrived.class.getName() + " source";
    assertThat(log).anyMatch(line -> line.startsWith(mark));
    return log.stream().takeWhile(line -> !line.startsWith(mark)).toList();
  }

  /** Before raising a limit, look in the log for a library that has come onto the path. */
  @ParameterizedTest
  @CsvSource({
    "true, create, 3150",
    "false, query, 3700",
    "false, prepared, 3900",
    "false, metadata, 1650"
  })
  void theFirstRowLoadsFewClassesAndGeneratesAlmostNone(boolean inMemory, String way, int limit)
      throws Exception {
    if (!inMemory) {
      assertThat(Jvm.own(folder).program(JAR, FirstStatements.class, FOLDER, "create"))
          .isEqualTo(SILENT_SUCCESS);
    }
    List<String> log = untilTheFirstRow(log(1, inMemory ? MEMORY : FOLDER, way));
    List<String> classes = loaded(log, FROM_THE_JAR);
    assertThat(classes.size()).isBetween(limit / 2, limit);
    assertThat(classes)
        .noneMatch(
            line -> line.matches(".*\\.(apache\\.arrow|amazon|projectnessie|jline|picocli)\\..*"));
    assertThat(loaded(log, GENERATED)).hasSizeLessThan(20);
  }

  private static Set<String> initialized(List<String> log) {
    return loaded(log, "\\d+ Initializing 'dev/anabranch/.*").stream()
        .map(line -> line.split("'")[1])
        .filter(
            name ->
                !name.matches(".*(ClassPreloader|DaemonThreads|FirstStatements|\\$\\$Lambda).*"))
        .collect(Collectors.toSet());
  }

  /** A class that it initialized could deadlock with one that the caller is initializing. */
  @Test
  void thePreloaderLoadsAheadAndInitializesNothing() throws Exception {
    List<String> alone = log(1, MEMORY + "?threads=1", "create", "wait");
    List<String> helped = log(4, MEMORY + "?threads=1", "create", "wait");
    String join = ".*\\.HashJoin\\w* source: .*";
    assertThat(loaded(alone, join)).isEmpty();
    assertThat(loaded(helped, join)).isNotEmpty();
    assertThat(initialized(helped)).isNotEmpty().isSubsetOf(initialized(alone));
  }

  @Test
  void thePreloaderEndsWithTheLastConnection() throws Exception {
    List<String> flags = List.of("-Xmx512m", "-XX:ActiveProcessorCount=3");
    assertThat(Jvm.own(folder).flagged(flags, JAR, BriefConnections.class))
        .isEqualTo(SILENT_SUCCESS);
  }
}
