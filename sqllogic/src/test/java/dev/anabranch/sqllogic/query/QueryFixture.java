package dev.anabranch.sqllogic.query;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** A private warehouse that answers with rows of text. */
record QueryFixture(Connection connection) implements AutoCloseable {
  static QueryFixture open(String... setUp) throws SQLException {
    QueryFixture fixture = new QueryFixture(DriverManager.getConnection("jdbc:anabranch:mem:"));
    for (String sql : setUp) {
      fixture.rows(sql);
    }
    return fixture;
  }

  List<String> rows(String sql, Object... parameters) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      List<String> rows = new ArrayList<>();
      ResultSet result = statement.execute() ? statement.getResultSet() : null;
      while (result != null && result.next()) {
        StringJoiner row = new StringJoiner(" | ");
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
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
