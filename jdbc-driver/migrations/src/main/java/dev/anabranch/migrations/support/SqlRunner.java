package dev.anabranch.migrations.support;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Runs single statements on a connection that it does not own. */
public record SqlRunner(Connection connection) {
  public static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  public static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  public void execute(String sql, String... parameters) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, parameters).execute();
    }
  }

  /** The first column of each row. */
  public List<String> column(String sql, String... parameters) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql);
        ResultSet rows = bind(statement, parameters).executeQuery()) {
      List<String> values = new ArrayList<>();
      while (rows.next()) {
        values.add(rows.getString(1));
      }
      return values;
    }
  }

  public String searchPath() throws SQLException {
    return column("SHOW search_path").get(0);
  }

  public void setSearchPath(String path) throws SQLException {
    column("SELECT set_config('search_path', ?, false)", path);
  }

  /** Puts a schema before those of a path, which stay visible. */
  public void setSearchPath(String first, String rest) throws SQLException {
    setSearchPath(rest.isBlank() ? quote(first) : quote(first) + ", " + rest);
  }

  private static PreparedStatement bind(PreparedStatement statement, String[] parameters)
      throws SQLException {
    for (int i = 0; i < parameters.length; i++) {
      statement.setString(i + 1, parameters[i]);
    }
    return statement;
  }
}
