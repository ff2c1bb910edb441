package dev.anabranch.ingest.row;

import dev.anabranch.storage.error.AnabranchException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The counts of good and bad rows, and the first error, of one pass over a file or a Kafka
 * partition. Thread-safe.
 */
public class LoadOutcome {
  /** The errors that a pass survives. */
  public enum Tolerance {
    NOTHING,
    BAD_ROWS,
    BAD_FILES
  }

  private final String source;
  private final Tolerance tolerance;
  private final Rejections rejections;
  private long goodRows;
  private long badRows;
  private long firstBad = Long.MAX_VALUE;
  private @Nullable String firstError;
  private boolean unreadable;

  public LoadOutcome(String source, Tolerance tolerance, Rejections rejections) {
    this.rejections = rejections;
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
  public synchronized void reject(
      BadRow row, String unit, long number, Supplier<@Nullable String> text) {
    String place = source + ", " + unit + " " + number;
    if (tolerance == Tolerance.NOTHING) {
      throw row.at(place);
    } else if (number < firstBad) {
      firstBad = number;
      firstError = row.at(place).getMessage();
    }
    rejections.add(source, number, () -> row.rejected(place, text.get()));
    badRows++;
  }

  /**
   * Marks the source as unreadable, if the error is about its content or existence and bad files
   * are tolerated. Otherwise rethrows the error.
   */
  public synchronized void fail(AnabranchException error) {
    boolean ownFault = error.state().code().matches("22.*|0A000|54000|58001|58P01");
    if (tolerance != Tolerance.BAD_FILES || !ownFault) {
      throw error;
    }
    if (!unreadable) {
      unreadable = true;
      firstBad = 0;
      String message = String.valueOf(error.getMessage());
      firstError = message;
      rejections.add(
          source,
          Rejections.WHOLE_SOURCE,
          () -> new Rejections.Rejection(null, error.state(), message, null));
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
