package dev.anabranch.sqllogic.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.anabranch.sqllogic.loading.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs the cases of the folder {@code portable} on PostgreSQL, which shows that their answers are
 * its.
 */
@Tag("servers")
class PostgresCasesTest {
  @TestFactory
  List<DynamicTest> cases() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (Path file : CasesTest.files()) {
      if (file.getParent().endsWith("portable")) {
        CaseFile.read(file)
            .forEach(
                script ->
                    tests.add(
                        dynamicTest(file.getFileName() + ": " + script.name(), () -> run(script))));
      }
    }
    assertThat(tests).as("the chosen cases").isNotEmpty();
    return tests;
  }

  private static void run(Case script) throws Exception {
    try (Postgres database = new Postgres();
        Connection watcher = database.connect();
        CaseRun run = new CaseRun(script, Mode.PLAIN, Path.of(""), new Oracle(database, watcher))) {
      assertThat(run.problems()).isEmpty();
    }
  }

  /** Only its SQLSTATEs count, and not its messages. */
  private record Oracle(Postgres database, Connection watcher) implements Subject {
    @Override
    public Connection connect() throws SQLException {
      return database.connect();
    }

    /** The newest statement is the thread's. */
    @Override
    public boolean isWaiting(Thread thread) throws SQLException {
      String sql =
          """
          SELECT state = 'active' AND wait_event_type = 'Lock' FROM pg_stat_activity
          WHERE datname = current_database() AND pid <> pg_backend_pid() AND query_start IS NOT NULL
          ORDER BY query_start DESC LIMIT 1""";
      try (Statement statement = watcher.createStatement();
          ResultSet newest = statement.executeQuery(sql)) {
        return newest.next() && newest.getBoolean(1) && thread.isAlive();
      }
    }

    @Override
    public String textOf(ResultSet row, int column) throws SQLException {
      return row.getObject(column) instanceof Boolean truth
          ? truth.toString()
          : row.getString(column);
    }

    @Override
    public boolean matches(Case.Failure failure, SQLException e) {
      return e.getSQLState().startsWith(failure.state());
    }
  }
}
