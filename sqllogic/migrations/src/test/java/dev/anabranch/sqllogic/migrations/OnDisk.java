package dev.anabranch.sqllogic.migrations;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A warehouse in a folder. No connection stays open, so each run of a tool opens it anew. */
@Tag("servers")
@Timeout(300)
abstract class OnDisk {
  @TempDir Path folder;

  String url() {
    return "jdbc:anabranch:" + folder.resolve("lake");
  }

  String url(String branch) {
    return url() + "?branch=" + branch;
  }

  /** Where the migrations are. */
  Path scripts() {
    return folder.resolve("scripts");
  }

  void write(String name, String text) throws IOException {
    Files.createDirectories(scripts());
    Files.writeString(scripts().resolve(name), text);
  }

  void execute(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url());
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  List<String> rows(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url());
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        StringJoiner row = new StringJoiner(", ");
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(result.getString(i));
        }
        rows.add(row.toString());
      }
      return rows;
    }
  }

  /** Every table, view and sequence on main. */
  List<String> objects() throws SQLException {
    return rows(
        """
        SELECT table_schema || '.' || table_name FROM information_schema.tables
        WHERE table_schema NOT IN ('information_schema', 'sys')
        UNION ALL SELECT sequence_schema || '.' || sequence_name FROM information_schema.sequences""");
  }

  void assertNoLock() throws SQLException {
    assertThat(rows("SELECT refName FROM sys.refs WHERE refName LIKE 'migration-lock%'")).isEmpty();
  }
}
