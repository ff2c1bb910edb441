package dev.anabranch.sqllogic.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs the SQL case files. The README beside them says how to choose files, cases and modes. */
class CasesTest {
  private static final Path FOLDER = Path.of("src/test/resources/cases");
  private static final String TOPICS = System.getProperty("cases", "");

  @TempDir Path scratch;

  @TestFactory
  List<DynamicTest> cases() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (Path file : files()) {
      for (Case script : CaseFile.read(file)) {
        if (script.name().contains(System.getProperty("case", ""))) {
          tests.add(dynamicTest(file.getFileName() + ": " + script.name(), () -> run(script)));
        }
      }
    }
    assertThat(tests).as("the chosen cases").isNotEmpty();
    return tests;
  }

  private void run(Case script) throws IOException, SQLException {
    for (Mode mode : modes(script)) {
      try (CaseRun run = new CaseRun(script, mode, Files.createTempDirectory(scratch, "case"))) {
        List<String> problems = run.problems();
        if (!problems.isEmpty()) {
          AssertionError failure = new AssertionError("\n" + String.join("\n", problems));
          // The place of the fault is in the case file, not in this runner.
          failure.setStackTrace(new StackTraceElement[0]);
          throw failure;
        }
      }
    }
  }

  static List<Path> files() throws IOException {
    if (!TOPICS.isEmpty()) {
      return Arrays.stream(TOPICS.split(","))
          .map(topic -> FOLDER.resolve(topic + ".cases"))
          .toList();
    }
    try (Stream<Path> files = Files.walk(FOLDER)) {
      return files.filter(file -> file.toString().endsWith(".cases")).sorted().toList();
    }
  }

  private static List<Mode> modes(Case script) {
    String names = System.getProperty("modes", TOPICS.isEmpty() ? "two" : "plain");
    if (names.equals("two")) {
      int other = 1 + Math.floorMod(script.name().hashCode(), Mode.values().length - 1);
      return List.of(Mode.PLAIN, Mode.values()[other]);
    }
    return names.equals("all")
        ? List.of(Mode.values())
        : Arrays.stream(names.toUpperCase(Locale.ROOT).split(",")).map(Mode::valueOf).toList();
  }
}
