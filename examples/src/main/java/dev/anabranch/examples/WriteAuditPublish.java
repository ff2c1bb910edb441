package dev.anabranch.examples;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Loads each night on a branch, lets a check guard main, and undoes a bad night in one statement.
 */
public final class WriteAuditPublish {
  private static final String CHECK_FAILED = "VC002";

  private WriteAuditPublish() {}

  /** Takes a JDBC URL of an empty warehouse. */
  public static void main(String[] arguments) throws SQLException {
    String url = arguments.length > 0 ? arguments[0] : "jdbc:anabranch:mem:";
    try (Connection connection = DriverManager.getConnection(url);
        Statement sql = connection.createStatement()) {
      sql.execute("CREATE TABLE gauges (id INT PRIMARY KEY, level_m DECIMAL(6,2))");
      sql.execute("CREATE TABLE readings (gauge INT, level_m DECIMAL(6,2))");
      sql.execute("CREATE CHECK no_negative_levels AS SELECT * FROM readings WHERE level_m < 0");

      load(sql, "monday", "(1, 2.40), (2, 1.10)");
      publish(sql, "monday");

      // A branch may hold bad rows. The check stops them at the merge.
      load(sql, "tuesday", "(1, 2.55), (2, -99)");
      publish(sql, "tuesday");

      // These are centimetres, which no check catches.
      load(sql, "wednesday", "(1, 262), (2, 118)");
      publish(sql, "wednesday");

      // The merge was one commit, so one revert restores both tables.
      sql.execute("REVERT BRANCH main");
      report(sql, "wednesday reverted");
    }
  }

  private static void load(Statement sql, String night, String rows) throws SQLException {
    sql.execute("CREATE BRANCH " + night + " FROM main");
    sql.execute("USE BRANCH " + night);
    sql.execute("INSERT INTO readings VALUES " + rows);
    sql.execute(
        "INSERT INTO gauges VALUES "
            + rows
            + " ON CONFLICT (id) DO UPDATE SET level_m = excluded.level_m");
    sql.execute("USE BRANCH main");
  }

  private static void publish(Statement sql, String night) throws SQLException {
    try {
      sql.execute("MERGE BRANCH " + night + " INTO main");
      report(sql, night + " published");
    } catch (SQLException e) {
      if (!CHECK_FAILED.equals(e.getSQLState())) {
        throw e;
      }
      report(sql, night + " refused");
    }
  }

  private static void report(Statement sql, String event) throws SQLException {
    try (ResultSet main =
        sql.executeQuery("SELECT (SELECT count(*) FROM readings), max(level_m) FROM gauges")) {
      main.next();
      System.out.println(
          event
              + ": "
              + main.getInt(1)
              + " readings, highest gauge "
              + main.getBigDecimal(2)
              + " m");
    }
  }
}
