package dev.anabranch.engine.function.aggregate;

import dev.anabranch.engine.function.Accumulator;
import dev.anabranch.engine.function.Decimals;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;

/** Folds the values of each group into one long: the least, the greatest, or their bits. */
final class LongFold implements Accumulator {
  enum Operation {
    MIN(Long.MAX_VALUE),
    MAX(Long.MIN_VALUE),
    AND(-1),
    OR(0),
    XOR(0);

    private final long identity;

    Operation(long identity) {
      this.identity = identity;
    }

    long apply(long left, long right) {
      if (this == MIN) {
        return Math.min(left, right);
      } else if (this == MAX) {
        return Math.max(left, right);
      }
      return this == AND ? left & right : this == OR ? left | right : left ^ right;
    }
  }

  private final Operation operation;
  private final Count counts = new Count();
  private long[] results = {};
  private long[] converted = {};

  LongFold(Operation operation) {
    this.operation = operation;
  }

  /** Whether every value of the type is one long, or one double. */
  static boolean handles(DataType type) {
    return type.kind().isFloatingPoint()
        || (type.layout() == TypeKind.Layout.LONG && type.precision() <= Decimals.LONG_DIGITS);
  }

  @Override
  public void ensureGroups(int count) {
    counts.ensureGroups(count);
    int old = results.length;
    results = GroupArrays.grow(results, count);
    Arrays.fill(results, old, results.length, operation.identity);
  }

  @Override
  public void add(int[] groupIds, Vector[] arguments, int count) {
    long[] values = longsOf(arguments[0].flat(), count);
    Operation fold = operation;
    long[] folded = results;
    for (int row = 0; row < count; row++) {
      folded[groupIds[row]] = fold.apply(folded[groupIds[row]], values[row]);
    }
    if (!counts.noneEmpty()) {
      counts.add(groupIds, arguments, count);
    }
  }

  @Override
  public void addToGroup(int group, Vector[] arguments, int count) {
    long[] values = longsOf(arguments[0].flat(), count);
    Operation fold = operation;
    long result = results[group];
    if (fold == Operation.MIN || fold == Operation.MAX) {
      // A new extreme is rare, so a branch beats a chain of conditional moves.
      long flip = fold == Operation.MAX ? -1 : 0;
      for (int row = 0; row < count; row++) {
        if ((values[row] ^ flip) < (result ^ flip)) {
          result = values[row];
        }
      }
    } else {
      for (int row = 0; row < count; row++) {
        result = fold.apply(result, values[row]);
      }
    }
    results[group] = result;
    counts.addToGroup(group, arguments, count);
  }

  /** The values as order-preserving longs, with nulls replaced by the operation's identity. */
  private long[] longsOf(Vector values, int count) {
    boolean floating = values.type().kind().isFloatingPoint();
    if (!floating && values.nulls() == null) {
      return values.longs();
    }
    converted = GroupArrays.grow(converted, count);
    for (int row = 0; row < count; row++) {
      long value =
          floating
              ? flipNegative(Double.doubleToLongBits(values.doubles()[row]))
              : values.longs()[row];
      converted[row] = values.isNull(row) ? operation.identity : value;
    }
    return converted;
  }

  /** Makes a double's bits sort as a long, and turns them back. */
  private static long flipNegative(long bits) {
    return bits ^ (bits >> 63 >>> 1);
  }

  @Override
  public void merge(Accumulator source, int[] sourceGroups, int[] targetGroups, int count) {
    LongFold other = (LongFold) source;
    for (int i = 0; i < count; i++) {
      results[targetGroups[i]] =
          operation.apply(results[targetGroups[i]], other.results[sourceGroups[i]]);
    }
    counts.merge(other.counts, sourceGroups, targetGroups, count);
  }

  @Override
  public void finish(int from, int count, Vector out) {
    out.reset(count);
    for (int row = 0; row < count; row++) {
      if (counts.of(from + row) == 0) {
        out.setNull(row);
      } else if (out.type().kind().isFloatingPoint()) {
        out.doubles()[row] = Double.longBitsToDouble(flipNegative(results[from + row]));
      } else {
        out.longs()[row] = results[from + row];
      }
    }
  }

  @Override
  public long retainedBytes() {
    return counts.retainedBytes() + 8L * results.length + 8L * converted.length;
  }
}
