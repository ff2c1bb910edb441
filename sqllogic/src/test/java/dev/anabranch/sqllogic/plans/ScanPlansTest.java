package dev.anabranch.sqllogic.plans;

import dev.anabranch.compiler.testing.PlanFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Conditions reach the scans of stored tables, which skip files by them. */
class ScanPlansTest {
  private static final Path FOLDER = Path.of("src/test/resources/plans");

  /** Times vary from run to run, and all that is counted after the files goes by their encoding. */
  private static final String VOLATILE = "(,| in) [\\d,.]+ ms|(?<=skipped);.*|manifests: [^;]*; ";

  private Connection connection;

  /** With one thread, each insert writes one file for each partition. */
  @BeforeEach
  void createTables() throws IOException, SQLException {
    connection = DriverManager.getConnection("jdbc:anabranch:mem:?threads=1&time_zone=UTC");
    try (Statement statement = connection.createStatement()) {
      statement.execute(Files.readString(FOLDER.resolve("scans.sql")));
    }
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @TestFactory
  List<DynamicTest> plans() throws IOException {
    return PlanFile.tests(FOLDER.resolve("scans.plans"), this::explain);
  }

  private List<String> explain(String query) throws SQLException {
    List<String> lines = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet plan = statement.executeQuery("EXPLAIN " + query)) {
      while (plan.next()) {
        lines.add(plan.getString(1).replaceAll(VOLATILE, ""));
      }
    }
    return lines;
  }
}
