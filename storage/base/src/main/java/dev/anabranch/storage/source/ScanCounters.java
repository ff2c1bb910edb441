package dev.anabranch.storage.source;

import java.util.concurrent.atomic.AtomicLongArray;

/** What scans read and skipped, for {@code EXPLAIN}. Safe for many threads. */
public final class ScanCounters {
  /** The units that pruning decides on, coarsest first. */
  public enum Unit {
    MANIFESTS,
    FILES,
    ROW_GROUPS,
    BYTES
  }

  private final AtomicLongArray read = new AtomicLongArray(Unit.values().length);
  private final AtomicLongArray skipped = new AtomicLongArray(Unit.values().length);

  public void addRead(Unit unit, long count) {
    read.addAndGet(unit.ordinal(), count);
  }

  public void addSkipped(Unit unit, long count) {
    skipped.addAndGet(unit.ordinal(), count);
  }

  public long read(Unit unit) {
    return read.get(unit.ordinal());
  }

  public long skipped(Unit unit) {
    return skipped.get(unit.ordinal());
  }
}
