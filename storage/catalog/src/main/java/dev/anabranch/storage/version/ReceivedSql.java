package dev.anabranch.storage.version;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.log.LogRecord;
import dev.anabranch.storage.log.NumberedLog;

/**
 * The stored queries that another warehouse has sent. They run whenever a view is read or a merge
 * is checked, so they may read no file until a statement here has stored the same text.
 */
public record ReceivedSql(NumberedLog log) {
  /** The table property that holds a materialized view's query. */
  public static final String MATERIALIZED_QUERY = "materialized-view.query";

  private static final String KEYS = "#received-sql/";

  /** The log's key, which is set to an empty text. */
  public static String keyOf(String sql) {
    return KEYS + Hash.of(sql.getBytes(UTF_8));
  }

  public boolean contains(String sql) {
    return log.lastKnown().values().get(keyOf(sql)).isPresent();
  }

  public void trust(String sql) {
    if (ArrivalLog.latestIn(log.lastKnown()) >= 0 && contains(sql)) {
      log.append(
          Cancellation.current(),
          state ->
              state
                  .values()
                  .get(keyOf(sql))
                  .map(value -> new LogRecord.Update("trust", keyOf(sql), value, null)));
    }
  }
}
