package dev.anabranch.sqllogic.application;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import java.util.UUID;

/** The databases that are compared, and what differs in their use. */
enum Engine {
  ANABRANCH("Anabranch"),
  DUCKDB("DuckDB"),
  H2("H2");

  final String title;

  Engine(String title) {
    this.title = title;
  }

  /** A new database. H2 writes each commit at once with this setting, but never syncs it. */
  String onDisk(Path folder) {
    Path path = folder.resolve("d" + UUID.randomUUID());
    return switch (this) {
      case ANABRANCH -> "jdbc:anabranch:" + path;
      case DUCKDB -> "jdbc:duckdb:" + path + ".duckdb";
      case H2 -> "jdbc:h2:" + path + ";WRITE_DELAY=0";
    };
  }

  /** A new database that several connections can share. */
  String inMemory() {
    String name = "d" + UUID.randomUUID().toString().replace("-", "");
    return switch (this) {
      case ANABRANCH -> "jdbc:anabranch:mem:" + name;
      case DUCKDB -> "jdbc:duckdb:memory:" + name;
      case H2 -> "jdbc:h2:mem:" + name;
    };
  }

  Properties properties() {
    Properties properties = new Properties();
    if (this == DUCKDB) {
      properties.setProperty("autoinstall_known_extensions", "false");
    }
    return properties;
  }

  Connection connect(String url) throws SQLException {
    return DriverManager.getConnection(url, properties());
  }

  /** Creates a table, and fills it from a CSV file that has a header. */
  void load(Connection connection, String table, String columns, Path csv) throws SQLException {
    String create = "CREATE TABLE %s (%s)".formatted(table, columns);
    String file = "'" + csv.toString().replace("'", "''") + "'";
    if (this == H2) {
      Sql.run(connection, create + " AS SELECT * FROM CSVREAD(" + file + ")");
    } else {
      Sql.run(connection, create);
      Sql.run(connection, "INSERT INTO %s SELECT * FROM read_csv(%s)".formatted(table, file));
    }
    if (this == DUCKDB) {
      Sql.run(connection, "CHECKPOINT");
    }
  }

  /** Whether the transaction lost to another, and should be run again. */
  boolean isConflict(SQLException failure) {
    return this == DUCKDB
        ? String.valueOf(failure.getMessage()).contains("onflict")
        : "40001".equals(failure.getSQLState());
  }
}
