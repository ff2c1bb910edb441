package dev.anabranch.sqllogic.transaction;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Shorthand for tests that talk JDBC. */
final class Sql {
  private Sql() {}

  static String newSharedWarehouse() {
    return "jdbc:anabranch:mem:" + UUID.randomUUID();
  }

  static Connection connect(String url) throws SQLException {
    return DriverManager.getConnection(url);
  }

  static void run(Connection connection, String sql, Object... parameters) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      set(statement, parameters).execute();
    }
  }

  /** The first column of every row. */
  static List<String> column(Connection connection, String sql, Object... parameters)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      return column(statement, parameters);
    }
  }

  static List<String> column(PreparedStatement statement, Object... parameters)
      throws SQLException {
    List<String> values = new ArrayList<>();
    try (ResultSet rows = set(statement, parameters).executeQuery()) {
      while (rows.next()) {
        values.add(rows.getString(1));
      }
    }
    return values;
  }

  static String value(Connection connection, String sql, Object... parameters) throws SQLException {
    return column(connection, sql, parameters).get(0);
  }

  static PreparedStatement set(PreparedStatement statement, Object... parameters)
      throws SQLException {
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
    return statement;
  }
}
