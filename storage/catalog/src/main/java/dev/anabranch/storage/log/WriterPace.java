package dev.anabranch.storage.log;

import java.util.concurrent.TimeUnit;

/**
 * How fast a writer goes, and whether it is <i>busy</i>: committing again and again with no pause.
 */
final class WriterPace {
  /** A writer that starts its next statement later than this after a commit has paused. */
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  /** Others are not asked to wait for work that takes longer than this, and than a few writes. */
  private static final long LONG_WORK_NANOS = TimeUnit.MILLISECONDS.toNanos(25);

  /** Allows for a garbage collection, or a core that is taken. */
  private static final long SLACK_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  /** One odd cycle must not change the verdict, so this counts up and down within its range. */
  private static final int MOST_CREDIT = 8;

  private volatile long writeNanos;
  private long workNanos;
  private int credit = MOST_CREDIT / 2;
  private boolean between;
  private volatile long landedAt;
  private volatile boolean idle;
  private volatile long idleNanos;

  /** Any thread may call it. */
  void noteActivity() {
    if (idle) {
      idle = false;
      idleNanos = System.nanoTime() - landedAt;
    }
  }

  void beginWrite() {
    if (between) {
      between = false;
      noteActivity();
      long work = System.nanoTime() - landedAt;
      if (idleNanos <= PAUSE_NANOS && work <= Math.max(LONG_WORK_NANOS, 4 * writeNanos)) {
        credit = Math.min(MOST_CREDIT, credit + 1);
        workNanos = smoothed(workNanos, work);
      } else {
        credit = Math.max(0, credit - 1);
      }
    }
  }

  void noteWrite(long nanos) {
    writeNanos = smoothed(writeNanos, nanos);
  }

  void endWrite() {
    between = true;
    landedAt = System.nanoTime();
    idle = true;
  }

  private static long smoothed(long average, long sample) {
    return average == 0 ? sample : average + (sample - average) / 4;
  }

  boolean isBusy() {
    return credit >= MOST_CREDIT / 2;
  }

  long writeNanos() {
    return writeNanos;
  }

  /** Ample time for it to prepare and write one more record. */
  long patienceNanos() {
    return 3 * (workNanos + 2 * writeNanos) + SLACK_NANOS;
  }
}
