package dev.anabranch.jdbc.result;

import static java.util.Objects.requireNonNullElse;

import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.result.PlainScan;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.jdbc.call.JdbcCalls;
import dev.anabranch.jdbc.call.NetworkTimeout;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A cursor that goes once through a stream of batches. */
public final class ResultCursor extends JdbcCursor {
  private static final Batch EMPTY = new Batch(new Vector[0], 0);

  private final ResultStream rows;
  private final Cancellation cancellation;
  private final long maxRows;
  private final NetworkTimeout timeout;
  private Batch batch = EMPTY;
  private @Nullable Batch ahead;
  private int row = -1;
  private long rowNumber;
  private boolean afterLast;
  private boolean drained;
  private boolean abandoned;
  private @Nullable SQLException failure;

  /** For rows that are in memory. */
  public ResultCursor(ResultStream rows, Cancellation cancellation, long maxRows)
      throws SQLException {
    this(rows, cancellation, maxRows, NetworkTimeout.none());
  }

  /**
   * Reads the first batch, so that most errors are thrown by {@code execute}. A {@code maxRows} of
   * 0 means no limit.
   */
  public ResultCursor(
      ResultStream rows, Cancellation cancellation, long maxRows, NetworkTimeout timeout)
      throws SQLException {
    this.timeout = timeout;
    this.rows = rows;
    this.cancellation = cancellation;
    this.maxRows = maxRows == 0 ? Long.MAX_VALUE : maxRows;
    ahead = fetch();
  }

  List<ResultColumn> columns() {
    return rows.columns();
  }

  @Override
  boolean next() throws SQLException {
    if (rowNumber == maxRows) {
      close();
      afterLast = true;
    } else if (++row >= batch.size()) {
      row = 0;
      batch = EMPTY;
      batch = requireNonNullElse(ahead == null ? fetch() : ahead, EMPTY);
      ahead = null;
      afterLast = batch == EMPTY;
    }
    rowNumber += afterLast ? 0 : 1;
    return !afterLast;
  }

  private @Nullable Batch fetch() throws SQLException {
    return timeout.get(() -> Optional.ofNullable(fetchNow())).orElse(null);
  }

  /**
   * Once the stream has failed, every call fails, so that a partial result never looks complete.
   */
  private synchronized @Nullable Batch fetchNow() throws SQLException {
    if (failure != null) {
      throw failure;
    }
    if (abandoned) {
      throw closed();
    }
    if (drained) {
      return null;
    }
    Batch next = null;
    try {
      next =
          JdbcCalls.get(cancellation, () -> Optional.ofNullable(rows.batches().next()))
              .orElse(null);
      return next;
    } catch (SQLException e) {
      failure = e;
      throw e;
    } finally {
      if (next == null) {
        close();
      }
    }
  }

  /**
   * The next whole batch, cut to the row limit; null at the end. It leaves the cursor on no row.
   */
  @Nullable Batch nextBatch() throws SQLException {
    Batch next = rowNumber == maxRows ? null : ahead == null ? fetch() : ahead;
    ahead = null;
    if (next == null) {
      close();
      return null;
    }
    int size = (int) Math.min(next.size(), maxRows - rowNumber);
    rowNumber += size;
    return new Batch(next.columns(), size);
  }

  /** Of an unread cursor. If there is a scan, each batch from now on stands for one of its own. */
  synchronized @Nullable PlainScan restartAsArrow() {
    PlainScan plain = rows.plain();
    if (plain == null || maxRows != Long.MAX_VALUE || !plain.restartAsArrow()) {
      return null;
    }
    ahead = null;
    return plain;
  }

  @Override
  Vector column(int index) throws SQLException {
    if (batch == EMPTY || afterLast) {
      throw notOnARow();
    }
    return batch.column(index).flat();
  }

  @Override
  int row() {
    return row;
  }

  @Override
  long rowNumber() {
    return afterLast ? 0 : rowNumber;
  }

  @Override
  boolean isBeforeFirst() {
    return rowNumber == 0 && ahead != null;
  }

  @Override
  boolean isAfterLast() {
    return afterLast && rowNumber > 0;
  }

  @Override
  boolean isLast() throws SQLException {
    if (rowNumber() == 0 || rowNumber == maxRows) {
      return rowNumber() != 0;
    }
    if (row == batch.size() - 1 && ahead == null) {
      batch = batch.copy();
      ahead = fetch();
    }
    return row == batch.size() - 1 && ahead == null;
  }

  boolean isUnread() {
    return rowNumber == 0;
  }

  @Override
  void abandon() throws SQLException {
    timeout.cleanUp(this::abandonNow);
  }

  private synchronized void abandonNow() throws SQLException {
    abandoned = true;
    close();
  }

  private synchronized void close() throws SQLException {
    if (!drained) {
      drained = true;
      JdbcCalls.run(rows.batches()::close);
    }
  }
}
