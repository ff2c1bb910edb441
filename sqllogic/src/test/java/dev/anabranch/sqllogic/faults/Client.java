package dev.anabranch.sqllogic.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A JDBC connection that answers in lines of text. */
final class Client implements AutoCloseable {
  private final Connection connection;

  Client(String location, Map<String, String> properties) throws SQLException {
    Properties all = new Properties();
    all.putAll(properties);
    this.connection = DriverManager.getConnection("jdbc:anabranch:" + location, all);
  }

  Connection connection() {
    return connection;
  }

  /** The rows of the first statement, if it has any, with a bar between their values. */
  List<String> run(String sql) throws SQLException {
    List<String> lines = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      if (statement.execute(sql)) {
        ResultSet rows = statement.getResultSet();
        while (rows.next()) {
          StringJoiner line = new StringJoiner("|");
          for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
            line.add(rows.getString(column));
          }
          lines.add(line.toString());
        }
      }
    }
    return lines;
  }

  void runAll(List<String> statements) throws SQLException {
    for (String sql : statements) {
      run(sql);
    }
  }

  SQLException assertFails(String sql, String state, String... words) {
    return assertFails(() -> run(sql), state, words);
  }

  static SQLException assertFails(ThrowingCallable work, String state, String... words) {
    SQLException failure = catchThrowableOfType(SQLException.class, work);
    assertThat((Throwable) failure).as("the failure with %s", state).isNotNull();
    String said = failure.getSQLState() + " " + failure.getMessage();
    assertThat(said).startsWith(state);
    for (String word : words) {
      assertThat(said).contains(word);
    }
    return failure;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
