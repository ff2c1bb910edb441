package dev.anabranch.sqllogic.corpus;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A seeded sample of each family of SQLite's corpus. {@code -Dseed=n} takes another. */
class CorpusTest {
  private static final long SEED = Long.getLong("seed", 1);

  @ParameterizedTest
  @CsvSource({
    "/select1,            4",
    "/select2,            4",
    "/select3,            10",
    "/select5,            20",
    "/random/aggregates/, 20",
    "/random/expr/,       20",
    "/random/groupby/,    20",
    "/random/select/,     20",
    "/index/between/10/,  20",
    "/index/in/10/,       20",
    "/index/orderby/10/,  20",
    "/index/random/10/,   20"
  })
  void sampleGivesTheRecordedAnswers(String family, int oneIn) {
    Random random = new Random(SEED);
    List<String> files = new ArrayList<>(Corpus.files());
    files.removeIf(file -> !file.contains(family));
    Collections.shuffle(files, random);
    Report report = new Report();
    new FileRun(FileRun.PRIVATE_WAREHOUSE, files.get(0), report)
        .run(query -> random.nextInt(oneIn) == 0);
    assertThat(report.queries()).isGreaterThan(20);
    assertThat(report.unexplained()).isEmpty();
  }
}
