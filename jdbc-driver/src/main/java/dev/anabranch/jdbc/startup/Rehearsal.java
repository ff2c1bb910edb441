package dev.anabranch.jdbc.startup;

import dev.anabranch.jdbc.shell.Main;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Does what programs commonly do first, simplest first, so that the classes it loads can be
 * recorded. The build prepares those classes in the jar, and the launcher archives them.
 */
public final class Rehearsal {
  private final Connection connection;

  private Rehearsal(Connection connection) {
    this.connection = connection;
  }

  /**
   * Takes what to rehearse. {@code all} needs an empty working folder, and leaves the warehouse
   * there that {@code stored} opens.
   */
  public static void main(String[] arguments) throws IOException, SQLException {
    String stored = "jdbc:anabranch:./lake";
    switch (arguments[0]) {
      case "memory" -> fill("jdbc:anabranch:mem:");
      case "stored" -> reopen(stored);
      case "all" -> {
        fill("jdbc:anabranch:mem:");
        fill(stored);
        reopen(stored);
        loadInShell(stored, Path.of("sightings.csv"));
      }
      default -> throw new IllegalArgumentException(arguments[0]);
    }
  }

  private static void fill(String url) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url)) {
      Rehearsal rehearsal = new Rehearsal(connection);
      rehearsal.run("CREATE TABLE birds (id INT, name VARCHAR)");
      rehearsal.run("INSERT INTO birds VALUES (1, 'heron'), (2, 'stilt')");
      rehearsal.scan();
      rehearsal.run(
          "CREATE TABLE sightings (id BIGINT PRIMARY KEY, bird INT NOT NULL, seen DATE, weight DECIMAL(9, 2))");
      rehearsal.insert(0);
      rehearsal.query();
      rehearsal.browse();
      rehearsal.change();
    }
  }

  private static void reopen(String url) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url)) {
      Rehearsal rehearsal = new Rehearsal(connection);
      rehearsal.scan();
      rehearsal.query();
      rehearsal.browse();
      rehearsal.run("DELETE FROM sightings WHERE id >= 10");
      rehearsal.insert(10);
      rehearsal.change();
    }
  }

  /** Ends the JVM, as the shell does. */
  private static void loadInShell(String url, Path csv) throws IOException {
    Files.writeString(csv, "id,bird,seen,weight\n20,1,2025-04-02,1.5\n21,2,2025-04-03,\n");
    String script =
        """
        CREATE TABLE loaded AS SELECT * FROM read_csv('%1$s');
        COPY INTO sightings FROM '%1$s';
        CREATE BRANCH april;
        INSERT INTO birds AT BRANCH april VALUES (3, 'ibis');
        DELETE FROM birds WHERE id = 1;
        MERGE BRANCH april INTO main;
        SHOW LOG;
        SELECT * FROM loaded
        """;
    Main.main(new String[] {url, "-c", script.formatted(csv)});
  }

  private void scan() throws SQLException {
    run("SELECT name FROM birds WHERE id > 1");
  }

  private void insert(int firstId) throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO sightings VALUES (?, ?, DATE '2025-04-01', ?)")) {
      for (int id = firstId; id < firstId + 3; id++) {
        insert.setLong(1, id);
        insert.setInt(2, 1 + id % 2);
        insert.setBigDecimal(3, BigDecimal.TEN);
        insert.addBatch();
      }
      insert.executeBatch();
    }
  }

  private void query() throws SQLException {
    try (PreparedStatement byKey =
        connection.prepareStatement("SELECT * FROM sightings WHERE id = ?")) {
      byKey.setLong(1, 1);
      read(byKey.executeQuery());
    }
    run("SELECT bird, count(*), sum(weight) FROM sightings GROUP BY bird ORDER BY bird");
    run(
        "SELECT upper(name), seen FROM birds JOIN sightings ON birds.id = bird ORDER BY seen LIMIT 5");
  }

  private void browse() throws SQLException {
    DatabaseMetaData metaData = connection.getMetaData();
    read(metaData.getTables(null, null, "%", null));
    read(metaData.getColumns(null, null, "sightings", "%"));
    read(metaData.getPrimaryKeys(null, null, "sightings"));
  }

  private void change() throws SQLException {
    connection.setAutoCommit(false);
    run("UPDATE sightings SET weight = weight + 1 WHERE id = 1");
    run("DELETE FROM sightings WHERE bird = 1 AND id > 1");
    connection.commit();
  }

  private void run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      if (statement.execute(sql)) {
        read(statement.getResultSet());
      }
    }
  }

  private static void read(ResultSet rows) throws SQLException {
    try (rows) {
      ResultSetMetaData columns = rows.getMetaData();
      while (rows.next()) {
        for (int i = 1; i <= columns.getColumnCount(); i++) {
          rows.getString(i);
          rows.getObject(i);
        }
      }
    }
  }
}
