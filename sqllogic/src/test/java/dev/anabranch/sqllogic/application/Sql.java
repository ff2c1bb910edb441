package dev.anabranch.sqllogic.application;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Shorthand for JDBC. Each call prepares its statement anew. */
final class Sql {
  private Sql() {}

  static void run(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  static void changeOneRow(Connection connection, String sql, Object... values)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      check(sql, bind(statement, values).executeUpdate(), 1);
    }
  }

  /** Every cell, row after row. */
  static List<Long> numbers(Connection connection, String query, Object... values)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(query)) {
      return numbers(bind(statement, values));
    }
  }

  static List<Long> numbers(PreparedStatement query) throws SQLException {
    List<Long> cells = new ArrayList<>();
    try (ResultSet rows = query.executeQuery()) {
      int columns = rows.getMetaData().getColumnCount();
      while (rows.next()) {
        for (int column = 1; column <= columns; column++) {
          cells.add(rows.getLong(column));
        }
      }
    }
    return cells;
  }

  static PreparedStatement bind(PreparedStatement statement, Object... values) throws SQLException {
    for (int index = 0; index < values.length; index++) {
      statement.setObject(index + 1, values[index]);
    }
    return statement;
  }

  static void check(String title, Object answer, Object expected) {
    if (!answer.equals(expected)) {
      throw new IllegalStateException(title + " gave " + answer + ", and not " + expected);
    }
  }
}
