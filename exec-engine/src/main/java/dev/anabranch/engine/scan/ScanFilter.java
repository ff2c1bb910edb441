package dev.anabranch.engine.scan;

import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.expression.Selector;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.storage.type.TypeKind.Layout;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.util.List;

/** One test that a scan's rows must pass, for one thread. */
abstract sealed class ScanFilter {
  /** Reading and testing a row of text costs as much as this many numbers or dictionary ids. */
  private static final int TEXT_COST = 10;

  /** The positions among the scan's columns of those that the test takes. */
  final int[] columns;

  private final double testCost;
  private double readCost;
  private double seen;
  private double dropped;

  ScanFilter(int[] columns, double testCost) {
    this.columns = columns;
    this.testCost = testCost;
    this.readCost = columns.length;
  }

  /** Puts the rows that pass into {@code rows}, and counts them. */
  final int apply(Vector[] input, int count, int[] rows) {
    int passed = select(input, count, rows);
    seen += count;
    dropped += count - passed;
    readCost = 0;
    for (Vector column : input) {
      boolean isText =
          column.encoding() == Vector.Encoding.FLAT && column.type().layout() == Layout.BYTES;
      readCost += isText ? TEXT_COST : 1;
    }
    return passed;
  }

  abstract int select(Vector[] input, int count, int[] rows);

  /** Whether it may run before the filters that were written ahead of it. */
  abstract boolean isMovable();

  final double costPerDrop() {
    return (readCost + testCost) * (seen + 2) / (dropped + 1);
  }

  /** Halves the counts, so that recent rows weigh more. */
  final void age() {
    seen /= 2;
    dropped /= 2;
  }

  /** Whether the current batch may go without this test. */
  boolean skipsBatch() {
    return false;
  }

  /** A part of the query's own condition. */
  static final class Conjunct extends ScanFilter {
    private final Selector selector;

    private final boolean movable;

    Conjunct(int[] columns, Expr condition, Selector selector) {
      super(columns, operations(condition));
      this.selector = selector;
      this.movable = !Functions.canFail(condition) && Functions.isDeterministic(condition);
    }

    private static int operations(Expr expression) {
      List<Expr> arguments = expression.arguments();
      return arguments.isEmpty() ? 0 : 1 + arguments.stream().mapToInt(Conjunct::operations).sum();
    }

    @Override
    boolean isMovable() {
      return movable;
    }

    @Override
    int select(Vector[] input, int count, int[] rows) {
      return selector.select(new Batch(input, count), rows);
    }
  }

  /** A runtime filter. While it drops few rows, it runs only on occasional batches. */
  static final class Keys extends ScanFilter {
    private static final int MAX_REST_BATCHES = 32;
    private static final int MIN_SAMPLE_ROWS = 32;
    private static final double USEFUL_PASS_RATE = 0.8;

    private final RuntimeFilter filter;
    private int[] scratch = {};
    private int rest;
    private int restLeft;

    Keys(int column, RuntimeFilter filter) {
      super(new int[] {column}, 2);
      this.filter = filter;
    }

    @Override
    boolean isMovable() {
      return true;
    }

    @Override
    boolean skipsBatch() {
      return filter.keys() == null || restLeft-- > 0;
    }

    @Override
    int select(Vector[] input, int count, int[] rows) {
      scratch = Batches.room(scratch, count);
      int passed = requireNonNull(filter.keys()).select(input[0], count, rows, scratch);
      boolean useless = count >= MIN_SAMPLE_ROWS && passed > count * USEFUL_PASS_RATE;
      rest = useless ? Math.min(2 * rest + 1, MAX_REST_BATCHES) : 0;
      restLeft = rest;
      return passed;
    }
  }
}
