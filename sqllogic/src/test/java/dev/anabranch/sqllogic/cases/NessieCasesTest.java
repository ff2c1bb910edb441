package dev.anabranch.sqllogic.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.anabranch.storage.nessie.Nessie;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs the SQL case files on a Nessie server. One that needs what Nessie lacks is skipped. */
@Tag("servers")
class NessieCasesTest {
  /** The answers in which Nessie differs, and after which a case goes on. */
  private static final Pattern DIFFERENCE =
      Pattern.compile(
          "! 0A000 Nessie keeps no reflog|= nessie \\| Create the warehouse"
              // With no tail, the table is tidy from the start.
              + "|OPTIMIZE makes a commit whether or not a flush came first");

  /** The refusals that the rest of a case cannot do without. */
  private static final Pattern REFUSAL =
      Pattern.compile(
          "! 0A000 (PROTECT|UNPROTECT|EXPIRES IN|ERASE|\\w+ REMOTE|CLONE) is not supported on Nessie|"
              + "! 0A000 VACUUM CATALOG cannot run on Nessie|! 0A000 Nessie cannot make a commit|! 42602 '.*[^!-~].*' cannot name a branch or tag in Nessie");

  @TempDir Path scratch;

  @TestFactory
  List<DynamicTest> cases() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (Path file : CasesTest.files()) {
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
    Path folder = Files.createTempDirectory(scratch, "case");
    String location = folder.resolve("lake") + "?nessie.uri=" + Nessie.empty().uri() + "&";
    try (CaseRun run = new CaseRun(script, Mode.PLAIN, folder, location)) {
      List<String> problems =
          run.problems().stream().filter(DIFFERENCE.asPredicate().negate()).toList();
      problems.stream().findFirst().filter(REFUSAL.asPredicate()).ifPresent(Assumptions::abort);
      assertThat(problems).isEmpty();
    }
  }
}
