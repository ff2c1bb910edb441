package dev.anabranch.sqllogic.differential;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A statement's rows as text, or its SQLSTATE. */
record Answer(String state, String message, List<List<String>> rows) {
  static Answer of(Connection connection, String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      if (!statement.execute(sql)) {
        return new Answer("", "", List.of(List.of("" + statement.getUpdateCount())));
      }
      ResultSet found = statement.getResultSet();
      List<List<String>> rows = new ArrayList<>();
      while (found.next()) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= found.getMetaData().getColumnCount(); i++) {
          row.add(String.valueOf(found.getString(i)));
        }
        rows.add(row);
      }
      rows.sort(Comparator.comparing(List::toString));
      return new Answer("", "", rows);
    } catch (SQLException e) {
      return new Answer(e.getSQLState(), e.getMessage(), List.of());
    }
  }

  boolean failed() {
    return !state.isEmpty();
  }

  @Override
  public String toString() {
    return failed() ? state + " " + message.lines().findFirst().orElse("") : rows.toString();
  }
}
