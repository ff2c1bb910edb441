package dev.anabranch.database.monitor;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One statement at one moment.
 *
 * @param rows those that it has changed, or has handed to its reader so far
 * @param sqlState null unless it has failed
 */
public record StatementStatus(
    long id,
    long connection,
    String user,
    String ref,
    String text,
    State state,
    Instant start,
    Duration elapsed,
    long rows,
    int retries,
    @Nullable String sqlState) {

  /** Where a statement is in its life. */
  public enum State {
    RUNNING,
    /** Its result is open, and waits for the application to read on. */
    IDLE,
    FINISHED,
    FAILED
  }
}
