package dev.anabranch.engine.operator;

import dev.anabranch.storage.source.ScanCounters;
import java.util.concurrent.atomic.LongAdder;

/** What one operator did, over all its threads and runs. */
public record OperatorStats(
    LongAdder rows, LongAdder nanos, LongAdder spilledBytes, ScanCounters scan) {
  public OperatorStats() {
    this(new LongAdder(), new LongAdder(), new LongAdder(), new ScanCounters());
  }
}
