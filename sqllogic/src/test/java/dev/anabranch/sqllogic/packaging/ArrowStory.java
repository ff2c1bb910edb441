package dev.anabranch.sqllogic.packaging;

import dev.anabranch.jdbc.arrow.ArrowResult;
import dev.anabranch.jdbc.arrow.ArrowTables;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Takes rows out as Arrow and in again, with no class of Arrow's, and prints what came back. */
final class ArrowStory {
  private ArrowStory() {}

  public static void main(String[] arguments) throws IOException, SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:anabranch:mem:");
        Statement sql = connection.createStatement()) {
      sql.execute(
          "CREATE TABLE t AS SELECT n, 'bird ' || n % 7 AS bird FROM generate_series(1, 200000) AS s (n)");
      try (InputStream stream =
          sql.executeQuery("SELECT * FROM t").unwrap(ArrowResult.class).stream()) {
        connection.unwrap(ArrowTables.class).register("again", stream);
      }
      sql.execute("COPY INTO 't.arrow' FROM (SELECT * FROM again)");
      ResultSet rows = sql.executeQuery("SELECT sum(n) || ' ' || max(bird) FROM 't.arrow'");
      rows.next();
      System.out.print(rows.getString(1));
    }
  }
}
