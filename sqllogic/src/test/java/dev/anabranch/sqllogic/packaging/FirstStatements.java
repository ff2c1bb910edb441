package dev.anabranch.sqllogic.packaging;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** A program that gets its first row in one of several ways, and then loads {@link Arrived}. */
public final class FirstStatements {
  /** Marks the first row in a log of loaded classes. */
  static final class Arrived {}

  private FirstStatements() {}

  /** Takes a URL and the way. Every way but {@code create} reads the table that it leaves. */
  public static void main(String[] arguments) throws Exception {
    try (Connection connection = DriverManager.getConnection(arguments[0]);
        ResultSet rows = rows(connection, arguments[1])) {
      Checks.same(rows.next(), true);
      Checks.same(rows.getString("column_name"), "id");
      Object unused = new Arrived();
      if (arguments.length > 2) {
        awaitPreloaders();
      }
    }
  }

  private static ResultSet rows(Connection connection, String way) throws SQLException {
    if (way.equals("metadata")) {
      return connection.getMetaData().getColumns(null, null, "notes", "%");
    }
    if (way.equals("prepared")) {
      PreparedStatement query =
          connection.prepareStatement(
              "SELECT column_name, max(id) FROM notes WHERE id < ? GROUP BY 1 ORDER BY 2");
      query.setInt(1, 10);
      return query.executeQuery();
    }
    Statement statement = connection.createStatement();
    if (way.equals("create")) {
      statement.execute("CREATE TABLE notes (id INT, column_name VARCHAR)");
      statement.execute("INSERT INTO notes VALUES (1, 'id')");
    }
    return statement.executeQuery("SELECT column_name FROM notes WHERE id = 1");
  }

  private static void awaitPreloaders() throws InterruptedException {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().equals("anabranch-preloader")) {
        Checks.same(thread.isDaemon(), true);
        thread.join();
      }
    }
  }
}
