package dev.anabranch.planner.load.database;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.feed.BinlogPosition;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What SQL tells of a MySQL server's binary log. The connection's transaction has read each table,
 * so no DDL changes one until it ends.
 */
public final class Binlog {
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
  }

  /** Positions mean nothing on another server. */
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
    String version = variables.getOrDefault("version", "");
    String sql =
        version.matches("(5|8\\.[01])\\..*") ? "SHOW MASTER STATUS" : "SHOW BINARY LOG STATUS";
    List<String> status = connection.texts(DOING, sql).get(0);
    return new BinlogPosition(status.get(0), Long.parseLong(status.get(1)));
  }

  /**
   * Makes the connection see the tables exactly as of the position that it returns. Writers wait
   * for that moment: a transaction is in the log before a snapshot can see it.
   */
  public BinlogPosition beginSnapshot(List<SourceTable> tables) {
    String doing = "holding writers for the start of a snapshot, which needs RELOAD or LOCK TABLES";
    try (SourceConnection holder =
        new SourceConnection(connection.source(), connection.cancellation())) {
      holder.texts(doing, SHORT_WAITS);
      if (!holder.call(doing, Binlog::holdAll)) {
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
   * Where the user may, this is the better way: table locks can deadlock with other transactions.
   */
  private static boolean holdAll(Connection holder) throws SQLException {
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

  /** Ends the transaction, for which the source's DDL would wait. */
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

  /** Where InnoDB itself carries out a foreign key's actions, the log does not show them. */
  public boolean hidesCascades(String definition) {
    return variables.getOrDefault("innodb_native_foreign_keys", "ON").equals("ON")
        && definition.matches("(?s).*FOREIGN KEY[^\n]* ON (DELETE|UPDATE) (CASCADE|SET NULL).*");
  }

  private String nameOf(SourceTable table) {
    return connection.quote(table.schema(), table.name());
  }
}
