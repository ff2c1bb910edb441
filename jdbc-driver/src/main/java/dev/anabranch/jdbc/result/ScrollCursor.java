package dev.anabranch.jdbc.result;

import static java.util.Objects.requireNonNull;

import dev.anabranch.database.result.KeptRows;
import dev.anabranch.jdbc.call.JdbcCalls;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A cursor that keeps the rows it has passed. It reads only as far ahead as a move needs. */
final class ScrollCursor extends JdbcCursor {
  private static final long AFTER_LAST = Long.MAX_VALUE;

  private final ResultCursor source;
  private final KeptRows kept;
  private final Runnable free;
  private final boolean empty;
  private KeptRows.@Nullable Page page;
  private boolean complete;
  private @Nullable SQLException failure;

  /** 0 before the first row, and then the row's number, or {@link #AFTER_LAST}. */
  private long position;

  /** {@code free} closes the buffer. */
  ScrollCursor(ResultCursor source, KeptRows kept, Runnable free) {
    this.source = source;
    this.kept = kept;
    this.free = free;
    this.empty = !source.isBeforeFirst();
  }

  /** Whether the result has so many rows. A batch that could not be kept fails every later read. */
  private boolean reaches(long rows) throws SQLException {
    while (kept.size() < rows && !complete) {
      if (failure != null) {
        throw failure;
      }
      try {
        Batch batch = source.nextBatch();
        complete = batch == null;
        if (batch != null) {
          JdbcCalls.run(() -> kept.add(batch));
        }
      } catch (SQLException e) {
        failure = e;
        throw e;
      }
    }
    return kept.size() >= rows;
  }

  private long count() throws SQLException {
    reaches(Long.MAX_VALUE);
    return kept.size();
  }

  private boolean moveTo(long number) throws SQLException {
    if (number <= 0 || !reaches(number)) {
      position = number <= 0 ? 0 : AFTER_LAST;
      return false;
    }
    if (page == null || !page.holds(number - 1)) {
      page = JdbcCalls.get(() -> kept.pageOf(number - 1));
    }
    position = number;
    return true;
  }

  /** A negative number counts from the end. */
  boolean absolute(int number) throws SQLException {
    return moveTo(number >= 0 ? number : count() + 1 + number);
  }

  boolean relative(int rows) throws SQLException {
    if (position == AFTER_LAST) {
      return rows < 0 && absolute(rows);
    }
    return moveTo(position + rows);
  }

  void afterLast() {
    position = AFTER_LAST;
  }

  @Override
  boolean next() throws SQLException {
    return relative(1);
  }

  @Override
  Vector column(int index) throws SQLException {
    if (page == null || rowNumber() == 0) {
      throw notOnARow();
    }
    return page.rows().column(index);
  }

  @Override
  int row() {
    return (int) (position - 1 - requireNonNull(page).start());
  }

  @Override
  long rowNumber() {
    return position == AFTER_LAST ? 0 : position;
  }

  @Override
  boolean isBeforeFirst() {
    return position == 0 && !empty;
  }

  @Override
  boolean isAfterLast() {
    return position == AFTER_LAST && !empty;
  }

  @Override
  boolean isLast() throws SQLException {
    return rowNumber() != 0 && !reaches(position + 1);
  }

  @Override
  void abandon() throws SQLException {
    try {
      source.abandon();
    } finally {
      JdbcCalls.run(free::run);
    }
  }
}
