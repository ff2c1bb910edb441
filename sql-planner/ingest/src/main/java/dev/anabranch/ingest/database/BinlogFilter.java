package dev.anabranch.ingest.database;

import dev.anabranch.ingest.database.BinlogEvents.Event;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.feed.BinlogPosition;
import dev.anabranch.storage.type.Names;
import java.util.List;

/**
 * A server's {@code --binlog-do-db} and {@code --binlog-ignore-db} options, each as the
 * comma-separated list that the server reports.
 */
record BinlogFilter(SourceConnection connection, String logged, String ignored, boolean foldsCase) {
  /** Refuses a database whose rows the log leaves out. */
  void requireLogged(String database) {
    if (logged.isEmpty()) {
      if (lists(ignored, database)) {
        throw refusal("--binlog-ignore-db=" + ignored, database);
      }
    } else if (!lists(logged, database)) {
      throw refusal("--binlog-do-db=" + logged, database);
    } else if (logged.length() > database.length() && !wasLoggedSinceStart(database)) {
      // The server reports "a,b" both for two options and for one option that names a database
      // called "a,b". Only a logged row proves that this database is included.
      throw SqlState.NOT_SUPPORTED.error(
          "The source '%s' shows --binlog-do-db=%s, and has logged no row of '%s' since it started. If that is one option, it names"
              + " a single database: give one for each, and add RESET. If not, run this again after a write to '%s'.",
          connection.source(), logged, database, database);
    }
  }

  private AnabranchException refusal(String option, String database) {
    return SqlState.NOT_SUPPORTED.error(
        "CDC would miss every change: the source '%s' runs with %s, so its binary log leaves out '%s'. Change that option, and add RESET.",
        connection.source(), option, database);
  }

  private boolean lists(String names, String database) {
    return contains("," + names + ",", "," + database + ",");
  }

  private boolean contains(String text, String part) {
    return foldsCase ? Names.fold(text).contains(Names.fold(part)) : text.contains(part);
  }

  /**
   * Whether the log has a row of this database since the server last started. It searches
   * backwards, and stops at a file that does not end in a rotation: the server restarted there,
   * perhaps with other options.
   */
  private boolean wasLoggedSinceStart(String database) {
    BinlogEvents events = new BinlogEvents(connection);
    List<BinlogPosition> files = events.files();
    for (int i = files.size() - 1; i >= 0; i--) {
      boolean newest = i == files.size() - 1;
      boolean[] shown = {false};
      boolean[] rotated = {newest};
      events.visit(
          files.get(i),
          event -> {
            shown[0] |= shows(event, database);
            rotated[0] |= event.type().equals("Rotate");
            return !(shown[0] && rotated[0]);
          });
      if (shown[0] || !rotated[0]) {
        return rotated[0];
      }
    }
    return false;
  }

  private boolean shows(Event event, String database) {
    return event.type().equals("Table_map") && contains(event.info(), " (" + database + ".");
  }
}
