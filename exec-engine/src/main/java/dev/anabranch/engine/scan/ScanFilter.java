package dev.anabranch.engine.scan;

import dev.anabranch.engine.expression.Selector;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;

/** One test that a scan's rows must pass, for one thread. */
abstract sealed class ScanFilter {
  /** The positions among the scan's columns of those that the test takes. */
  final int[] columns;

  ScanFilter(int[] columns) {
    this.columns = columns;
  }

  abstract int select(Vector[] input, int count, int[] rows);

  /** Whether the current batch may go without this test. */
  boolean skipsBatch() {
    return false;
  }

  /** A part of the query's own condition. */
  static final class Conjunct extends ScanFilter {
    private final Selector selector;

    Conjunct(int[] columns, Selector selector) {
      super(columns);
      this.selector = selector;
    }

    @Override
    int select(Vector[] input, int count, int[] rows) {
      return selector.select(new Batch(input, count), rows);
    }
  }

  /** A join's keys. While it drops few rows, it is only tried now and then. */
  static final class Keys extends ScanFilter {
    private static final int MAX_REST_BATCHES = 32;
    private static final int MIN_SAMPLE_ROWS = 32;
    private static final double USEFUL_PASS_RATE = 0.8;

    private final KeySet keys;
    private int[] scratch = {};
    private int rest;
    private int restLeft;

    Keys(int column, KeySet keys) {
      super(new int[] {column});
      this.keys = keys;
    }

    @Override
    boolean skipsBatch() {
      return restLeft-- > 0;
    }

    @Override
    int select(Vector[] input, int count, int[] rows) {
      scratch = Batches.room(scratch, count);
      int passed = keys.select(input[0], count, rows, scratch);
      boolean useless = count >= MIN_SAMPLE_ROWS && passed > count * USEFUL_PASS_RATE;
      rest = useless ? Math.min(2 * rest + 1, MAX_REST_BATCHES) : 0;
      restLeft = rest;
      return passed;
    }
  }
}
