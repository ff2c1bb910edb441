package dev.anabranch.sqllogic.loading;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A connection, with shorthand for tests. Values are read as text, and a row joins them with bars.
 */
record Database(Connection connection) implements AutoCloseable {
  static Database open(String url, Map<String, String> properties) throws SQLException {
    Properties all = new Properties();
    all.putAll(properties);
    return new Database(DriverManager.getConnection(url, all));
  }

  static String newWarehouse() {
    return "jdbc:anabranch:mem:" + UUID.randomUUID() + "?time_zone=UTC";
  }

  void run(String... statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  long count(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.executeLargeUpdate(sql);
    }
  }

  /** All of a statement's warnings, once its rows have been read. */
  List<String> warnings(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      if (statement.execute(sql)) {
        ResultSet rows = statement.getResultSet();
        while (rows.next()) {
          // A query may warn at any row.
        }
      }
      return Stream.iterate(statement.getWarnings(), Objects::nonNull, SQLWarning::getNextWarning)
          .map(SQLWarning::getMessage)
          .toList();
    }
  }

  List<String> rows(String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet found = statement.executeQuery(sql)) {
      while (found.next()) {
        StringJoiner row = new StringJoiner(" | ");
        for (int i = 1; i <= found.getMetaData().getColumnCount(); i++) {
          row.add(Objects.requireNonNullElse(found.getString(i), "NULL"));
        }
        rows.add(row.toString());
      }
    }
    return rows;
  }

  String value(String sql) throws SQLException {
    return rows(sql).get(0);
  }

  String head() throws SQLException {
    return value("SHOW LOG");
  }

  /** The statement must fail so, and leave the branch where it was. Returns the message. */
  String refuses(String sql, String state, String... words) throws SQLException {
    String before = head();
    SQLException error = catchThrowableOfType(SQLException.class, () -> warnings(sql));
    assertThat((Throwable) error).as(sql).isNotNull();
    assertThat(error.getSQLState() + " " + error.getMessage()).startsWith(state).contains(words);
    assertThat(head()).isEqualTo(before);
    return error.getMessage();
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
