package dev.anabranch.sqllogic.memory;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** A connection that answers with rows of text. */
record Database(Connection connection) implements AutoCloseable {
  static Database open(String url) throws SQLException {
    return new Database(DriverManager.getConnection(url));
  }

  void run(String... statements) throws SQLException {
    for (String sql : statements) {
      rows(sql);
    }
  }

  List<String> rows(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      List<String> rows = new ArrayList<>();
      ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
      int columns = result == null ? 0 : result.getMetaData().getColumnCount();
      while (result != null && result.next()) {
        StringJoiner row = new StringJoiner(" | ");
        for (int column = 1; column <= columns; column++) {
          row.add(result.getString(column));
        }
        rows.add(row.toString());
      }
      return rows;
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
