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

  /** Without a limit of its own, the session's {@code sql_select_limit} would end the list. */
  private static final String LIST = "SHOW BINLOG EVENTS IN ? FROM ? LIMIT " + Long.MAX_VALUE;

  /** An event in a compressed transaction has no position of its own, but one of the whole's. */
  record Event(BinlogPosition start, BinlogPosition end, String type, String info) {
    /** Each transaction, and each DDL statement, has one first, even with GTIDs turned off. */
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

  /** Shows the rest of one file until the visitor answers false. */
  void visit(BinlogPosition from, Predicate<Event> visitor) {
    // A result that is left early can only be dropped with its connection.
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
