package dev.anabranch.planner.load.row;

import dev.anabranch.storage.error.AnabranchException;
import org.jspecify.annotations.Nullable;

/** What one pass over a file or a partition has met. Any thread may add to it. */
public class Outcome {
  /** What a pass goes on after. */
  public enum Tolerance {
    NOTHING,
    BAD_ROWS,
    BAD_FILES
  }

  private final String source;
  private final Tolerance tolerance;
  private long goodRows;
  private long badRows;
  private long firstBad = Long.MAX_VALUE;
  private @Nullable String firstError;
  private boolean unreadable;

  public Outcome(String source, Tolerance tolerance) {
    this.source = source;
    this.tolerance = tolerance;
  }

  public String source() {
    return source;
  }

  public synchronized void accept(int rows) {
    goodRows += rows;
  }

  /** {@code unit} says what {@code number} counts: lines, rows or offsets. */
  public synchronized void reject(BadRow row, String unit, long number) {
    if (number < firstBad) {
      AnabranchException error = row.at(source + ", " + unit + " " + number);
      if (tolerance == Tolerance.NOTHING) {
        throw error;
      }
      firstBad = number;
      firstError = error.getMessage();
    }
    badRows++;
  }

  /** Gives the source up, if the fault is its own and the pass may go on without it. */
  public synchronized void fail(AnabranchException error) {
    boolean ownFault = error.state().code().matches("22.*|0A000|54000|58001|58P01");
    if (tolerance != Tolerance.BAD_FILES || !ownFault) {
      throw error;
    }
    if (!unreadable) {
      unreadable = true;
      firstBad = 0;
      firstError = error.getMessage();
    }
  }

  public synchronized long goodRows() {
    return goodRows;
  }

  public synchronized long badRows() {
    return badRows;
  }

  public synchronized boolean isUnreadable() {
    return unreadable;
  }

  public synchronized @Nullable String firstError() {
    return firstError;
  }
}
