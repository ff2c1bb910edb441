package dev.anabranch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A test with a connection to an empty warehouse in memory. */
abstract class Database {
  final String url = "jdbc:anabranch:mem:" + UUID.randomUUID() + "?time_zone=Asia/Kolkata";
  Connection connection;
  Statement statement;

  @BeforeEach
  final void connect() throws SQLException {
    connection = DriverManager.getConnection(url);
    statement = connection.createStatement();
  }

  @AfterEach
  final void disconnect() throws SQLException {
    connection.close();
  }

  /** The query's result, on its first row. */
  final ResultSet row(String query) throws SQLException {
    ResultSet result = connection.createStatement().executeQuery(query);
    assertThat(result.next()).isTrue();
    return result;
  }

  final List<String> rows(String query) throws SQLException {
    return rows(connection.createStatement().executeQuery(query));
  }

  /** The named columns of each row as text; with no names, all of them. */
  static List<String> rows(ResultSet result, String... labels) throws SQLException {
    List<String> rows = new ArrayList<>();
    while (result.next()) {
      StringJoiner row = new StringJoiner("|");
      for (int i = 0;
          i < (labels.length > 0 ? labels.length : result.getMetaData().getColumnCount());
          i++) {
        row.add(labels.length > 0 ? result.getString(labels[i]) : result.getString(i + 1));
      }
      rows.add(row.toString());
    }
    return rows;
  }

  static SQLException fails(String state, ThrowingCallable call) {
    SQLException error = catchThrowableOfType(SQLException.class, call);
    assertThat((Throwable) error).as("an error in state " + state).isNotNull();
    assertThat(error.getSQLState()).as(error.getMessage()).isEqualTo(state);
    return error;
  }
}
