package dev.anabranch.sqllogic.plans;

import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;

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
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/** Each optimizer pass has a file of queries whose plans show its rules at work. */
class PlansTest {
  private static final Path FOLDER = Path.of("src/test/resources/plans/passes");

  private Connection connection;

  @BeforeEach
  void createTables() throws IOException, SQLException {
    connection = DriverManager.getConnection("jdbc:anabranch:mem:?threads=1&time_zone=UTC");
    try (Statement statement = connection.createStatement()) {
      statement.execute(Files.readString(FOLDER.resolve("tables.sql")));
    }
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @TestFactory
  List<DynamicNode> passes() throws IOException {
    List<DynamicNode> passes = new ArrayList<>();
    try (Stream<Path> files = Files.list(FOLDER)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".plans")).sorted().toList()) {
        passes.add(dynamicContainer("" + file.getFileName(), PlanFile.tests(file, this::explain)));
      }
    }
    return passes;
  }

  private List<String> explain(String query) throws SQLException {
    List<String> lines = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet plan = statement.executeQuery("EXPLAIN " + query)) {
      while (plan.next()) {
        lines.add(plan.getString(1));
      }
    }
    lines.removeIf(line -> line.matches("[ |]*files: .*"));
    return lines;
  }
}
