package dev.anabranch.storage.error;

import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;

/** How far a statement has got. Its threads report to it, and any thread may ask. */
public final class Progress {
  private final LongAdder rows = new LongAdder();
  private final AtomicInteger retries = new AtomicInteger();
  private double expected;
  private double done;

  /** The rows that its steps have read so far, from tables and from one another. It only rises. */
  public long rows() {
    return rows.sum();
  }

  /**
   * The share of its known input that has been read, from 0 to 1; absent until it knows of any. It
   * falls when more input turns up, and stays at 1 while the last steps work on what was read.
   */
  public synchronized OptionalDouble fraction() {
    return expected > 0 ? OptionalDouble.of(Math.min(1, done / expected)) : OptionalDouble.empty();
  }

  public void addRows(int count) {
    rows.add(count);
  }

  /** How often it has lost a race to commit, and tried again. */
  public int retries() {
    return retries.get();
  }

  public void addRetry() {
    retries.incrementAndGet();
  }

  /** Announces an input of about that many rows. */
  public synchronized Input expect(double estimatedRows) {
    Input input = new Input(Math.max(1, estimatedRows));
    expected += input.weight;
    return input;
  }

  /** One table or series. Reading it again adds nothing. */
  public final class Input {
    private final double weight;
    private double share;

    private Input(double weight) {
      this.weight = weight;
    }

    /** Notes that a further share of it, from 0 to 1, was read or skipped. */
    public void advance(double more) {
      synchronized (Progress.this) {
        double step = Math.min(more, 1 - share);
        share += step;
        done += step * weight;
      }
    }
  }
}
