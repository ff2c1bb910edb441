package dev.anabranch.sqllogic.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.compiler.testing.PlanFile;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The plans of TPC-H, from the statistics of real tables. */
class TpchPlansTest {
  private static final Path FILE = Path.of("src/test/resources/plans/tpch.plans");

  private Contest tables;

  /** Estimates sample a table's largest file. One thread writes one file, in the same order. */
  @BeforeEach
  void load(@TempDir Path folder) throws IOException, SQLException {
    Properties settings = new Properties();
    settings.setProperty("threads", "1");
    tables = Contest.open(Suite.TPCH, 0.01, folder, folder.resolve("lake"), settings);
  }

  @AfterEach
  void close() throws SQLException {
    tables.close();
  }

  @TestFactory
  List<DynamicTest> plans() throws IOException {
    List<DynamicTest> tests = PlanFile.tests(FILE, this::explain);
    assertThat(tests).hasSameSizeAs(Suite.TPCH.queryNames());
    return tests;
  }

  private List<String> explain(String number) throws IOException, SQLException {
    try (Statement statement = tables.anabranch().createStatement()) {
      return Answer.of(statement, "EXPLAIN " + Suite.TPCH.query(number)).rows().stream()
          .map(row -> String.valueOf(row.get(0)))
          .filter(line -> !line.matches("[ |]*files: .*"))
          .toList();
    }
  }
}
