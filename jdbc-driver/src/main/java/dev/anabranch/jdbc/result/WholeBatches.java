package dev.anabranch.jdbc.result;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A result set's rows a batch at a time. Closing the stream closes the result set. */
record WholeBatches(ResultCursor cursor, ResultSet result) implements BatchStream {

  @Override
  public @Nullable Batch next() {
    try {
      if (result.isClosed()) {
        throw JdbcCursor.closed();
      }
      return cursor.nextBatch();
    } catch (SQLException e) {
      throw unchecked(e);
    }
  }

  @Override
  public void close() {
    try {
      result.close();
    } catch (SQLException e) {
      throw unchecked(e);
    }
  }

  private static AnabranchException unchecked(SQLException e) {
    SqlState state =
        Arrays.stream(SqlState.values())
            .filter(known -> known.code().equals(e.getSQLState()))
            .findFirst()
            .orElseThrow();
    return state.error(e, "%s", String.valueOf(e.getMessage()));
  }
}
