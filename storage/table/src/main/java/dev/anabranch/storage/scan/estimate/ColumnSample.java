package dev.anabranch.storage.scan.estimate;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.scan.morsel.FileScan;
import dev.anabranch.storage.scan.morsel.ScanFile;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;

/**
 * How often the values repeat in the first rows of a file.
 *
 * @param values the rows that are not null
 * @param runs stretches of equal values
 * @param singles values that came once
 * @param pairs values that came twice
 */
public record ColumnSample(int rows, int values, int distinct, int runs, int singles, int pairs) {
  public static final ColumnSample NONE = new ColumnSample(0, 0, 0, 0, 0, 0);

  static final ColumnSample ALL_DISTINCT = new ColumnSample(2, 2, 2, 2, 2, 0);

  /** Samples the only column of {@code file}. A bad file is ignored here: the scan may prune it. */
  public static ColumnSample of(ScanFile file, Field column) {
    ColumnSample[] sample = {NONE};
    try {
      FileScan.readAll(
          file,
          List.of(column),
          MemoryBudget.unlimited(),
          Cancellation.current(),
          batch -> {
            sample[0] = of(batch.column(0).flat());
            return false;
          });
    } catch (AnabranchException unreadable) {
      // A sample is cached, and a cancelled statement must not leave an empty one.
      Cancellation.current().check();
      if (unreadable.state() == SqlState.CANCELLED) {
        // Do not return an incomplete sample, which would be cached and mislead later statements.
        throw unreadable;
      }
      return NONE;
    }
    return sample[0];
  }

  private static ColumnSample of(Vector flat) {
    long[] hashes = new long[flat.size()];
    int values = 0;
    int runs = 0;
    for (int row = 0; row < flat.size(); row++) {
      if (!flat.isNull(row)) {
        hashes[values] = hash(flat, row);
        runs += values == 0 || hashes[values] != hashes[values - 1] ? 1 : 0;
        values++;
      }
    }
    Arrays.sort(hashes, 0, values);
    int distinct = 0;
    int singles = 0;
    int pairs = 0;
    for (int start = 0, end = 0; start < values; start = end) {
      while (end < values && hashes[end] == hashes[start]) {
        end++;
      }
      distinct++;
      singles += end - start == 1 ? 1 : 0;
      pairs += end - start == 2 ? 1 : 0;
    }
    return new ColumnSample(flat.size(), values, distinct, runs, singles, pairs);
  }

  private static long hash(Vector flat, int row) {
    return switch (flat.type().layout()) {
      case LONG -> flat.longs()[row];
      case DOUBLE -> Double.doubleToLongBits(flat.doubles()[row]);
      default -> {
        long hash = 0;
        for (int i = 0; i < flat.lengths()[row]; i++) {
          hash = (hash + flat.bytes()[flat.starts()[row] + i] + 1) * 0x9E3779B97F4A7C15L;
        }
        yield hash;
      }
    };
  }

  /** Estimates the distinct values among {@code total} rows; NaN if the sample is empty. */
  double distinctAmong(double total) {
    if (values == 0) {
      return Double.NaN;
    }
    if (runs == distinct && distinct > 1) {
      // Equal values are all adjacent: the column is unique or clustered, so extrapolate linearly.
      return distinct * Math.max(1, total / values);
    }
    // Chao's estimate of the values not seen, scaled down when little of the table was left out.
    double unseen = singles * (singles - 1.0) / (2.0 * (pairs + 1));
    double rest = Math.max(0, total - values);
    return distinct
        + (unseen <= 0 ? 0 : unseen * -Math.expm1(-rest * singles / (values * unseen + singles)));
  }
}
