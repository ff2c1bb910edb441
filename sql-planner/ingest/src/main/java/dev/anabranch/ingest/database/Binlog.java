package dev.anabranch.ingest.database;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.feed.BinlogPosition;
import dev.anabranch.storage.feed.BinlogReader;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Inspects a MySQL server's binary log through SQL: its settings, its positions, and a snapshot
 * that matches one. The connection's transaction has read each table, so its metadata locks keep
 * DDL out until it ends.
 */
public final class Binlog {
  static final Pattern CASCADE =
      Pattern.compile("(?i)\\bON\\s+(DELETE|UPDATE)\\s+(CASCADE|SET\\s+NULL)\\b");

  private static final String DOING = "describing its binary log";
  private static final String SHORT_WAITS = "SET SESSION lock_wait_timeout = 10";
  private static final Set<Integer> ACCESS_DENIED = Set.of(1045, 1227);
  private static final Map<String, String> NEEDED =
      Map.of(
          "log_bin", "ON",
          "binlog_format", "ROW",
          "binlog_row_image", "FULL",
          "binlog_row_value_options", "");

  private final SourceConnection connection;
  private final Map<String, String> variables = new HashMap<>();

  public Binlog(SourceConnection connection) {
    this.connection = connection;
    if (!(connection.dialect() instanceof MysqlDialect)) {
      throw SqlState.NOT_SUPPORTED.error(
          "CDC reads MySQL's binary log, and source.%s.url does not start with jdbc:mysql:. Use a CURSOR.",
          connection.source());
    }
    connection
        .texts(DOING, "SHOW GLOBAL VARIABLES")
        .forEach(row -> variables.put(row.get(0), row.get(1)));
    NEEDED.forEach(
        (name, needed) -> {
          String value = variables.getOrDefault(name, needed);
          if (!value.equalsIgnoreCase(needed)) {
            throw SqlState.NOT_SUPPORTED.error(
                "CDC needs %s = '%s', and the source '%s' has '%s'.",
                name, needed, connection.source(), value);
          }
        });
    refuseSilentReplica();
  }

  /**
   * Refuses a replica that does not log what it applies. Replication filters are harmless: what
   * they skip is missing from the tables and the log alike.
   */
  private void refuseSilentReplica() {
    String word = variables.containsKey("log_replica_updates") ? "replica" : "slave";
    String variable = "log_" + word + "_updates";
    if ("OFF".equals(variables.get(variable))
        && !connection.texts(DOING, "SHOW " + word + " STATUS").isEmpty()) {
      throw SqlState.NOT_SUPPORTED.error(
          "CDC needs %s = 'ON': the source '%s' is a replica that does not log what it applies. Turn that on or read its primary, and add RESET.",
          variable, connection.source());
    }
  }

  /**
   * Refuses tables whose changes the log would miss, or that are not InnoDB and so have no
   * consistent snapshot.
   */
  public void requireLogged(List<SourceTable> tables) {
    List<String> status = status();
    boolean foldsCase = !variables.getOrDefault("lower_case_table_names", "0").equals("0");
    BinlogFilter filter = new BinlogFilter(connection, status.get(2), status.get(3), foldsCase);
    tables.stream().map(SourceTable::schema).distinct().forEach(filter::requireLogged);
    for (SourceTable table : tables) {
      String engine = engineOf(table);
      if (!engine.equalsIgnoreCase("InnoDB")) {
        throw SqlState.NOT_SUPPORTED.error(
            "CDC needs InnoDB, and %s uses %s. Change its ENGINE, or load it with MODE FULL OVERWRITE.",
            table, engine);
      } else if (hidesCascades(definitionOf(table))) {
        throw SqlState.NOT_SUPPORTED.error(
            "%s has a cascading foreign key, and this server's binary log does not show the rows that it changes. Load the table with MODE FULL OVERWRITE, or use MySQL 9.6 or later with innodb_native_foreign_keys = 'OFF'.",
            table);
      }
    }
  }

  private String engineOf(SourceTable table) {
    return connection.call(
        DOING,
        open -> {
          try (PreparedStatement query =
              open.prepareStatement(
                  "SELECT engine FROM information_schema.tables WHERE table_schema = ? AND table_name = ?")) {
            query.setString(1, table.schema());
            query.setString(2, table.name());
            ResultSet found = query.executeQuery();
            return found.next() ? String.valueOf(found.getString(1)) : "an unknown engine";
          }
        });
  }

  public CommittedChanges changesIn(BinlogReader.Range range) {
    return new CommittedChanges(connection, range, logsCascades());
  }

  /** The server's UUID. A position is valid only on the server that gave it. */
  public String serverId() {
    return variables.getOrDefault("server_uuid", "");
  }

  public boolean holds(BinlogPosition position) {
    return connection.texts(DOING, "SHOW BINARY LOGS").stream()
        .anyMatch(
            log ->
                log.get(0).equals(position.file())
                    && Long.parseLong(log.get(1)) >= position.offset());
  }

  public BinlogPosition end() {
    List<String> status = status();
    return new BinlogPosition(status.get(0), Long.parseLong(status.get(1)));
  }

  private List<String> status() {
    String version = variables.getOrDefault("version", "");
    String sql =
        version.matches("(5|8\\.[01])\\..*") ? "SHOW MASTER STATUS" : "SHOW BINARY LOG STATUS";
    return connection.texts(DOING, sql).get(0);
  }

  /**
   * Starts a consistent snapshot, and returns the log position that matches it exactly. A second
   * connection blocks writers meanwhile, because a transaction reaches the log before it becomes
   * visible to snapshots.
   */
  public BinlogPosition beginSnapshot(List<SourceTable> tables) {
    String doing = "holding writers for the start of a snapshot, which needs RELOAD or LOCK TABLES";
    try (SourceConnection holder =
        new SourceConnection(connection.source(), connection.cancellation())) {
      holder.texts(doing, SHORT_WAITS);
      if (!holder.call(doing, Binlog::lockGlobally)) {
        holder.texts(doing, lockingOf(tables));
      }
      connection.texts(doing, SHORT_WAITS);
      connection.texts(doing, "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
      for (SourceTable table : tables) {
        connection.texts(doing, "SELECT 1 FROM " + nameOf(table) + " WHERE 1 = 0");
      }
      return end();
    }
  }

  /**
   * Takes the global read lock; false if the user lacks the privilege. It is preferred to table
   * locks, which can deadlock with other transactions.
   */
  private static boolean lockGlobally(Connection holder) throws SQLException {
    try (Statement statement = holder.createStatement()) {
      statement.execute("FLUSH TABLES WITH READ LOCK");
      return true;
    } catch (SQLException e) {
      if (!ACCESS_DENIED.contains(e.getErrorCode())) {
        throw e;
      }
      return false;
    }
  }

  private String lockingOf(List<SourceTable> tables) {
    return "LOCK TABLES "
        + String.join(", ", tables.stream().map(table -> nameOf(table) + " READ").toList());
  }

  /** Ends the transaction, so that it no longer blocks DDL on the source. */
  public void release() {
    connection.texts(DOING, "ROLLBACK");
  }

  public String definitionOf(SourceTable table) {
    return connection.texts(DOING, "SHOW CREATE TABLE " + nameOf(table)).get(0).get(1);
  }

  public boolean definesAll(String definition, SourceTable table) {
    return table.columns().stream()
        .allMatch(column -> definition.contains("\n  " + connection.quote(column.name()) + " "));
  }

  public boolean hidesCascades(String definition) {
    return !logsCascades()
        && definition
            .lines()
            .anyMatch(line -> line.startsWith("  CONSTRAINT ") && CASCADE.matcher(line).find());
  }

  /**
   * Whether the log shows the rows that a cascading foreign key changes. It does not when InnoDB
   * itself performs the cascade.
   */
  private boolean logsCascades() {
    return "OFF".equals(variables.get("innodb_native_foreign_keys"));
  }

  private String nameOf(SourceTable table) {
    return connection.quote(table.schema(), table.name());
  }
}
