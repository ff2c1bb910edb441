package dev.anabranch.sqllogic.packaging;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Assertions for the programs that run with nothing but the JDK and a packaged jar. */
final class Checks {
  private Checks() {}

  static void same(Object actual, Object expected) {
    if (!Objects.equals(actual, expected)) {
      throw new AssertionError("Expected " + expected + " but found " + actual);
    }
  }

  static void fails(Callable<?> call, String state, String... words) throws Exception {
    try {
      call.call();
    } catch (SQLException e) {
      if (state.equals(e.getSQLState()) && Stream.of(words).allMatch(e.getMessage()::contains)) {
        return;
      }
      throw new AssertionError(
          "Expected " + state + " with " + List.of(words) + " but found " + e.getSQLState(), e);
    }
    throw new AssertionError("Expected " + state + " but nothing failed");
  }

  /** The named columns of each row, as text. */
  static List<String> rows(ResultSet result, String... labels) throws SQLException {
    try (result) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (String label : labels) {
          row.add(result.getString(label));
        }
        rows.add(row.toString());
      }
      return rows;
    }
  }
}
