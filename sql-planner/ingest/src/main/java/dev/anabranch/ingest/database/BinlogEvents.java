package dev.anabranch.ingest.database;

import dev.anabranch.storage.feed.BinlogPosition;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/** Lists the events of the binary log, without their rows, by {@code SHOW BINLOG EVENTS}. */
final class BinlogEvents {
  private static final String DOING = "listing its binary log";

  /**
   * The explicit limit overrides the session's {@code sql_select_limit}, which would cut the list
   * short.
   */
  private static final String LIST = "SHOW BINLOG EVENTS IN ? FROM ? LIMIT " + Long.MAX_VALUE;

  /**
   * One event. Inside a compressed transaction, its positions are those of the whole transaction.
   */
  record Event(BinlogPosition start, BinlogPosition end, String type, String info) {
    /**
     * Every transaction and every DDL statement starts with a GTID event, even with GTIDs turned
     * off.
     */
    boolean beginsTransaction() {
      return type.startsWith("Gtid") || type.equals("Anonymous_Gtid");
    }
  }

  private final SourceConnection connection;

  BinlogEvents(SourceConnection connection) {
    this.connection = connection;
  }

  /** The start of each file that the server holds, oldest first. */
  List<BinlogPosition> files() {
    return connection.texts(DOING, "SHOW BINARY LOGS").stream()
        .map(log -> new BinlogPosition(log.get(0), BinlogPosition.FIRST_OFFSET))
        .toList();
  }

  /**
   * Visits the events from this position to the end of its file, or until the visitor returns
   * false.
   */
  void visit(BinlogPosition from, Predicate<Event> visitor) {
    // Use a separate connection: the only way to abandon a streaming result is to abort its
    // connection.
    try (SourceConnection own =
        new SourceConnection(connection.source(), connection.cancellation())) {
      own.call(
          DOING,
          open -> {
            try {
              PreparedStatement statement = open.prepareStatement(LIST);
              own.dialect().stream(statement);
              statement.setString(1, from.file());
              statement.setLong(2, from.offset());
              ResultSet rows = statement.executeQuery();
              while (rows.next()) {
                Event event =
                    new Event(
                        new BinlogPosition(from.file(), rows.getLong("Pos")),
                        new BinlogPosition(from.file(), rows.getLong("End_log_pos")),
                        rows.getString("Event_type"),
                        Objects.requireNonNullElse(rows.getString("Info"), ""));
                if (!visitor.test(event)) {
                  return false;
                }
              }
              return true;
            } finally {
              own.abort();
            }
          });
    }
  }
}
