package dev.anabranch.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExamplesTest {
  private final PrintStream standardOutput = System.out;
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

  @TempDir Path folder;

  @BeforeEach
  void capture() {
    System.setOut(new PrintStream(printed, true, UTF_8));
  }

  @AfterEach
  void restore() {
    System.setOut(standardOutput);
  }

  @Test
  void branchingPrintsWhatTheReadmeShowsEachTime() throws SQLException, IOException {
    for (int run = 0; run < 2; run++) {
      printed.reset();
      Branching.main(new String[] {"jdbc:anabranch:" + folder});
      assertThat(printed.toString(UTF_8).lines())
          .containsExactly(
              "april has [heron, stilt, ibis]",
              "main has [heron, stilt]",
              "Merged april into main.",
              "main has [heron, stilt, ibis]");
    }
    assertThat(Files.readAllLines(Path.of("../README.md")))
        .containsSequence(printed.toString(UTF_8).lines().toList());
  }

  @Test
  void aCheckRefusesOneNightAndARevertUndoesAnother() throws SQLException {
    WriteAuditPublish.main(new String[] {"jdbc:anabranch:" + folder});
    assertThat(printed.toString(UTF_8).lines())
        .containsExactly(
            "monday published: 2 readings, highest gauge 2.40 m",
            "tuesday refused: 2 readings, highest gauge 2.40 m",
            "wednesday published: 4 readings, highest gauge 262.00 m",
            "wednesday reverted: 2 readings, highest gauge 2.40 m");
  }
}
