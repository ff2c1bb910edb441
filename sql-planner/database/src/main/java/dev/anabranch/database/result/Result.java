package dev.anabranch.database.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a statement gave. A query has rows, DDL and DML have a count, and a command has both.
 *
 * @param updateCount {@link #NO_COUNT} for a query
 * @param generatedKeys the identity values of inserted rows, in memory
 * @param warnings the list may grow until the last row has been read
 */
public record Result(
    @Nullable ResultStream rows,
    long updateCount,
    @Nullable ResultStream generatedKeys,
    List<String> warnings) {
  public static final long NO_COUNT = -1;

  public static Result query(ResultStream rows) {
    return new Result(rows, NO_COUNT, null, List.of());
  }

  public static Result count(long updateCount) {
    return new Result(null, updateCount, null, List.of());
  }

  public static Result command(ResultStream rows, long updateCount) {
    return new Result(rows, updateCount, null, List.of());
  }

  public Result withRows(ResultStream rows) {
    return new Result(rows, updateCount, generatedKeys, warnings);
  }

  /** Closes the rows, which nobody is going to read. */
  public void discard() {
    if (rows != null) {
      rows.batches().close();
    }
  }

  public Result withWarnings(List<String> warnings) {
    return new Result(rows, updateCount, generatedKeys, warnings);
  }
}
