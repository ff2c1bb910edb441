package dev.anabranch.sqllogic.lakehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.StringJoiner;

/**
 * A connection, with shorthand for what these tests ask of it.
 *
 * @param name what {@code $} stands for in SQL
 */
record Db(Connection connection, String name) implements AutoCloseable {
  static Db open(Object location) throws SQLException {
    return open(location, Map.of());
  }

  static Db open(Object location, Map<String, String> settings) throws SQLException {
    Properties properties = new Properties();
    properties.put("time_zone", "UTC");
    properties.putAll(settings);
    return new Db(DriverManager.getConnection("jdbc:anabranch:" + location, properties), "public");
  }

  Db naming(String other) {
    return new Db(connection, other);
  }

  void run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql.replace("$", name));
    }
  }

  /** Each row as its values joined by {@code |}, with {@code NULL} for a null. */
  List<String> lines(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return lines(statement.executeQuery(sql.replace("$", name)));
    }
  }

  static List<String> lines(ResultSet rows) throws SQLException {
    try (rows) {
      List<String> lines = new ArrayList<>();
      while (rows.next()) {
        StringJoiner line = new StringJoiner("|");
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          line.add(Objects.toString(rows.getString(i), "NULL"));
        }
        lines.add(line.toString());
      }
      return lines;
    }
  }

  String value(String sql) throws SQLException {
    return lines(sql).get(0);
  }

  Throwable refuses(String sql, String state, String... words) {
    SQLException failure = assertThrows(SQLException.class, () -> run(sql), sql);
    assertThat(failure.getSQLState()).as("%s: %s", sql, failure.getMessage()).isEqualTo(state);
    for (String word : words) {
      assertThat(failure.getMessage()).contains(word);
    }
    return failure;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
