package dev.anabranch.sqllogic.nessie;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.anabranch.storage.nessie.Nessie;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an empty Nessie, with the driver and another engine connected to it. */
@Tag("servers")
abstract class OnNessie {
  final Nessie nessie = Nessie.empty();
  @TempDir Path folder;
  OtherEngine other;
  Connection connection;

  @BeforeEach
  void open() throws SQLException {
    other = new OtherEngine(nessie, folder.resolve("theirs"));
    connection = connect(nessie.uri());
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  Connection connect(String uri) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:anabranch:" + folder.resolve("lake") + "?user=tester&nessie.uri=" + uri);
  }

  void run(String script) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(script);
    }
  }

  /** The rows, which a new connection must give too: it comes to the catalog by another way. */
  List<String> rows(String query) throws SQLException {
    List<String> rows = rows(connection, query);
    try (Connection fresh = connect(nessie.uri())) {
      assertThat(rows(fresh, query)).as("on a new connection").isEqualTo(rows);
    }
    return rows;
  }

  /** Each row as its values joined by {@code |}, sorted. */
  static List<String> rows(Connection connection, String query) throws SQLException {
    List<String> lines = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        StringJoiner line = new StringJoiner("|");
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          line.add(rows.getString(i));
        }
        lines.add(line.toString());
      }
    }
    return lines.stream().sorted().toList();
  }

  List<String> relations() throws SQLException {
    return rows(
        "SELECT table_schema, table_name FROM information_schema.tables"
            + " WHERE table_schema NOT IN ('sys', 'information_schema')");
  }

  void assertFails(String state, String text, String script) {
    SQLException error = catchThrowableOfType(SQLException.class, () -> run(script));
    assertThat((Throwable) error).as(script).hasMessageContaining(text);
    assertThat(error.getSQLState()).as(error.getMessage()).isEqualTo(state);
  }
}
