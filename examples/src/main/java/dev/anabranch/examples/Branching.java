package dev.anabranch.examples;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Stages rows on a branch, shows that main does not see them, and publishes them with a merge. */
public final class Branching {
  private Branching() {}

  /** Takes a JDBC URL. It can run again on the same warehouse. */
  public static void main(String[] arguments) throws SQLException {
    String url = arguments.length > 0 ? arguments[0] : "jdbc:anabranch:./lake";
    try (Connection connection = DriverManager.getConnection(url);
        Statement sql = connection.createStatement()) {
      sql.execute(
          "CREATE OR REPLACE TABLE sightings (bird VARCHAR, seen DATE) PARTITION BY (month(seen))");
      sql.execute(
          "INSERT INTO sightings VALUES ('heron', DATE '2025-03-14'), ('stilt', DATE '2025-03-30')");

      sql.execute("CREATE BRANCH april");
      sql.execute("INSERT INTO sightings AT BRANCH april VALUES ('ibis', DATE '2025-04-02')");
      show(connection, "april");
      show(connection, "main");

      sql.execute("MERGE BRANCH april INTO main");
      sql.execute("DROP BRANCH april");
      System.out.println("Merged april into main.");
      show(connection, "main");
    }
  }

  private static void show(Connection connection, String branch) throws SQLException {
    try (PreparedStatement query =
        connection.prepareStatement("SELECT bird FROM sightings AT BRANCH ? ORDER BY seen")) {
      query.setString(1, branch);
      List<String> birds = new ArrayList<>();
      try (ResultSet rows = query.executeQuery()) {
        while (rows.next()) {
          birds.add(rows.getString("bird"));
        }
      }
      System.out.println(branch + " has " + birds);
    }
  }
}
