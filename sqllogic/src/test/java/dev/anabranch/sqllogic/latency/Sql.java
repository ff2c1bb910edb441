package dev.anabranch.sqllogic.latency;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Shorthand for JDBC. */
final class Sql {
  private Sql() {}

  static void run(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Every cell as text, row after row. */
  static List<String> cells(Connection connection, String query) throws SQLException {
    List<String> cells = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      int columns = rows.getMetaData().getColumnCount();
      while (rows.next()) {
        for (int column = 1; column <= columns; column++) {
          cells.add(rows.getString(column));
        }
      }
    }
    return cells;
  }

  static String readParquet(Path folder, String table) {
    String file = folder.resolve(table + ".parquet").toAbsolutePath().toString();
    return "read_parquet('" + file.replace("'", "''") + "')";
  }
}
