package dev.anabranch.ingest.database;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.ingest.database.BinlogEvents.Event;
import dev.anabranch.storage.feed.BinlogPosition;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Summarizes one transaction of the binary log, from its events in order: which followed tables it
 * changes, how it ends, and whether CDC can follow it.
 */
final class LoggedTransaction {
  private static final Pattern TABLE_MAP = Pattern.compile("(?s)table_id: (\\d+) \\((.*?)(\\))?");
  private static final Pattern ROWS = Pattern.compile("table_id: (\\d+)");
  private static final Pattern ALTERED = Pattern.compile("(?is)ALTER\\s+TABLE\\s+(.*?)\\bADD\\b");

  /**
   * How it ends. The commit or rollback of a prepared XA transaction is logged as a separate
   * transaction.
   */
  enum Ending {
    COMMIT,
    ROLLBACK,
    XA_PREPARE,
    XA_COMMIT,
    XA_ROLLBACK
  }

  /** The tables that are followed, and whether the server logs the rows that a cascade changes. */
  record Followed(String database, Set<String> tables, boolean logsCascades) {}

  private final Followed followed;
  private final BinlogPosition start;
  private final Map<String, List<String>> tablesById = new HashMap<>();
  private final Set<String> changed = new HashSet<>();
  private BinlogPosition end;
  private Ending ending = Ending.COMMIT;
  private String xid = "";
  private boolean begun;
  private @Nullable String obstacle;

  LoggedTransaction(Followed followed, BinlogPosition start) {
    this.followed = followed;
    this.start = start;
    this.end = start;
  }

  void add(Event event) {
    switch (event.type()) {
      // These stand between transactions.
      case "Format_desc", "Previous_gtids", "Rotate", "Stop" -> {
        return;
      }
      case "Table_map" -> map(event.info());
      case "Query", "Execute_load_query", "XA_prepare" ->
          statement(LoggedStatement.of(event.info()));
      case "Incident" -> obstacle = "a gap, where the server reports that it lost events";
      default -> {
        if (event.type().contains("_rows")) {
          rows(event);
        }
      }
    }
    end = event.end();
  }

  /**
   * Records which followed tables a table id may mean. The server truncates long names and may fold
   * their case, so a doubtful name counts as a match.
   */
  private void map(String info) {
    Matcher map = TABLE_MAP.matcher(info);
    if (map.matches()) {
      tablesById.put(
          map.group(1),
          followed.tables().stream()
              .filter(
                  table ->
                      map.group(3) == null
                          || map.group(2).equalsIgnoreCase(followed.database() + "." + table))
              .toList());
    }
  }

  private void rows(Event event) {
    Matcher id = ROWS.matcher(event.info());
    List<String> tables = id.lookingAt() ? tablesById.get(id.group(1)) : null;
    changed.addAll(tables == null ? followed.tables() : tables);
    if (event.type().equals("Update_rows_partial") && (tables == null || !tables.isEmpty())) {
      obstacle = "only a part of a JSON value, as a session set binlog_row_value_options";
    }
  }

  private void statement(LoggedStatement statement) {
    String sql = statement.sql();
    if (sql.equals("BEGIN") || sql.startsWith("XA START ")) {
      begun = true;
    } else if (sql.startsWith("XA PREPARE ")) {
      endXa(Ending.XA_PREPARE, sql);
    } else if (sql.startsWith("XA COMMIT ") && !sql.endsWith(" ONE PHASE")) {
      endXa(Ending.XA_COMMIT, sql);
    } else if (sql.startsWith("XA ROLLBACK ")) {
      endXa(Ending.XA_ROLLBACK, sql);
    } else if (statement.startsWith("ROLLBACK")) {
      ending = sql.equals("ROLLBACK") ? Ending.ROLLBACK : ending;
      if (!changed.isEmpty()) {
        obstacle = "rows that were then rolled back";
      }
    } else if (!begun) {
      definition(statement);
    } else if (isWrite(statement) && statement.mayWriteIn(followed.database())) {
      obstacle =
          "a statement in place of its rows, as a session set binlog_format: "
              + Failures.shorten(sql.replaceAll("\\s+", " "));
    }
  }

  private static boolean isWrite(LoggedStatement statement) {
    return List.of("COMMIT", "SAVEPOINT", "XA ", "CREATE", "DROP").stream()
        .noneMatch(statement::startsWith);
  }

  /**
   * Flags DDL that adds a cascading foreign key, which may be dropped again before the next sync
   * sees it. The log reader checks all other DDL.
   */
  private void definition(LoggedStatement statement) {
    Matcher altered = ALTERED.matcher(statement.sql());
    if (!followed.logsCascades()
        && altered.lookingAt()
        && Binlog.CASCADE.matcher(statement.sql()).find()) {
      LoggedStatement name = new LoggedStatement(statement.database(), altered.group(1));
      if (name.mayWriteIn(followed.database())
          && followed.tables().stream().anyMatch(name::mentions)) {
        obstacle = "a new cascading foreign key, and not the rows that it changed";
      }
    }
  }

  private void endXa(Ending how, String sql) {
    ending = how;
    xid = sql.substring(sql.indexOf(' ', "XA ".length()) + 1);
  }

  BinlogPosition start() {
    return start;
  }

  BinlogPosition end() {
    return end;
  }

  Ending ending() {
    return ending;
  }

  /** Empty, unless it ends as an XA transaction. */
  String xid() {
    return xid;
  }

  /** The followed tables that it has rows of. */
  Set<String> changed() {
    return changed;
  }

  /** Why CDC cannot follow this transaction, as a phrase for the error message; null if it can. */
  @Nullable String obstacle() {
    return obstacle;
  }
}
