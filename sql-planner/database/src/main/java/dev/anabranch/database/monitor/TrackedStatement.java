package dev.anabranch.database.monitor;

import dev.anabranch.database.monitor.StatementStatus.State;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Progress;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** An entry of the {@link StatementLog}. It keeps no plan, parameter, row or session alive. */
public final class TrackedStatement {
  private final StatementLog log;
  private final long id;
  private final long connection;
  private final String user;
  private final String ref;
  private final String text;
  private final Instant start = Instant.now();
  private final long startNanos = System.nanoTime();

  /** The statements of one string share it, so it may count earlier ones' retries. */
  private final Progress progress;

  private final int earlierRetries;
  private State state = State.RUNNING;
  private long rows;
  private @Nullable StatementStatus last;

  TrackedStatement(
      StatementLog log,
      long id,
      long connection,
      String user,
      String ref,
      String text,
      Progress progress) {
    this.log = log;
    this.id = id;
    this.connection = connection;
    this.user = user;
    this.ref = ref;
    this.text = text;
    this.progress = progress;
    this.earlierRetries = progress.retries();
  }

  long id() {
    return id;
  }

  long connection() {
    return connection;
  }

  /** Runs a part of the statement. If that fails, the statement has. */
  public <T extends @Nullable Object> T run(Supplier<T> part) {
    try {
      return part.get();
    } catch (RuntimeException | Error e) {
      end(State.FAILED, sqlStateOf(e).code());
      throw e;
    }
  }

  private static SqlState sqlStateOf(Throwable failure) {
    for (Throwable cause : ExceptionUtils.getThrowableList(failure)) {
      if (cause instanceof AnabranchException known) {
        return known.state();
      }
      if (cause instanceof OutOfMemoryError) {
        return SqlState.OUT_OF_MEMORY;
      }
    }
    return SqlState.INTERNAL;
  }

  public void finish(long changedRows) {
    advance(State.RUNNING, changedRows);
    finish();
  }

  void finish() {
    end(State.FINISHED, null);
  }

  /** The same rows. The statement ends with them, or when they are closed. */
  public BatchStream finishWith(BatchStream result) {
    advance(State.IDLE, 0);
    return new BatchStream() {
      @Override
      public @Nullable Batch next() {
        advance(State.RUNNING, 0);
        Batch batch = TrackedStatement.this.<@Nullable Batch>run(result::next);
        if (batch == null) {
          finish();
        } else {
          advance(State.IDLE, batch.size());
        }
        return batch;
      }

      @Override
      public void close() {
        try {
          result.close();
        } finally {
          finish();
        }
      }
    };
  }

  private synchronized void advance(State next, long moreRows) {
    state = next;
    rows += moreRows;
  }

  /** Only the first end counts. */
  private synchronized void end(State end, @Nullable String sqlState) {
    if (last == null) {
      last = statusAs(end, sqlState);
      log.retire(this);
    }
  }

  synchronized StatementStatus status() {
    return last == null ? statusAs(state, null) : last;
  }

  private StatementStatus statusAs(State shown, @Nullable String sqlState) {
    return new StatementStatus(
        id,
        connection,
        user,
        ref,
        text,
        shown,
        start.truncatedTo(ChronoUnit.MICROS),
        Duration.ofNanos(System.nanoTime() - startNanos),
        rows,
        progress.retries() - earlierRetries,
        sqlState);
  }
}
