package dev.anabranch.sqllogic.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every query of both suites gives DuckDB's answer, at a small scale. Nothing is timed. */
class AnswersTest {
  @TempDir Path folder;

  @Test
  void tpch() throws IOException, SQLException {
    compare(Suite.TPCH, 0.02);
  }

  /** The calendar and the demographics are as large at any scale, which makes this one slow. */
  @Test
  @Tag("servers")
  void tpcds() throws IOException, SQLException {
    compare(Suite.TPCDS, 0.1);
  }

  private void compare(Suite suite, double scale) throws IOException, SQLException {
    List<String> differences = new ArrayList<>();
    int withRows = 0;
    try (Contest contest =
            Contest.open(suite, scale, folder, folder.resolve("lake"), new Properties());
        Statement ours = contest.anabranch().createStatement();
        Statement theirs = contest.duckdb().createStatement()) {
      for (String name : suite.queryNames()) {
        String query = suite.query(name);
        Answer expected = Answer.of(theirs, query);
        withRows += expected.rows().isEmpty() ? 0 : 1;
        contest
            .difference(query, Answer.of(ours, query), expected)
            .ifPresent(difference -> differences.add("Q" + name + ": " + difference));
      }
    }
    assertThat(differences).isEmpty();
    assertThat(withRows).isGreaterThan(suite.queryNames().size() / 2);
  }
}
