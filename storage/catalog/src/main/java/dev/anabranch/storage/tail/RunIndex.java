package dev.anabranch.storage.tail;

import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;

/**
 * A hash index on some columns of a batch. It finds every row whose values equal a key's as SQL
 * compares them, and very rarely another.
 */
public final class RunIndex {
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  private final int[] columns;
  private final long[] hashes;

  /** One more than the first row of each bucket, and of each row's successor in it; 0 for none. */
  private final int[] heads;

  private final int[] next;

  public RunIndex(Batch rows, int[] columns) {
    this.columns = columns.clone();
    this.hashes = new long[rows.size()];
    this.heads = new int[Integer.highestOneBit(2 * rows.size() + 1)];
    this.next = new int[rows.size()];
    for (int row = rows.size() - 1; row >= 0; row--) {
      hashes[row] = hash(rows, columns, row);
      next[row] = heads[bucket(hashes[row])];
      heads[bucket(hashes[row])] = row + 1;
    }
  }

  /** The hash of a row's key. The columns are flat. */
  public static long hash(Batch rows, int[] columns, int row) {
    long hash = 0;
    for (int column : columns) {
      hash = extend(hash, rows.column(column), row);
    }
    return hash;
  }

  /** The hash of a key after one more of its values. It starts at 0. */
  public static long extend(long hash, Vector flat, int row) {
    long mixed = (hash + (flat.isNull(row) ? -1 : valueHash(flat, row))) * MULTIPLIER;
    return mixed ^ (mixed >>> 29);
  }

  private static long valueHash(Vector flat, int row) {
    return switch (flat.type().layout()) {
      case LONG -> flat.longs()[row];
      // Adding zero turns -0.0 into 0.0, and all NaNs have the same bits here.
      case DOUBLE -> Double.doubleToLongBits(flat.doubles()[row] + 0.0);
      case BYTES -> {
        byte[] bytes = flat.bytes();
        long hash = flat.lengths()[row];
        for (int at = flat.starts()[row], end = at + flat.lengths()[row]; at < end; at++) {
          hash = (hash ^ bytes[at]) * MULTIPLIER;
        }
        yield hash;
      }
      case STRUCT, REPEATED -> 0;
    };
  }

  boolean isOn(int[] wanted) {
    return Arrays.equals(columns, wanted);
  }

  /** The first row with this hash, or -1. */
  public int first(long hash) {
    return skipTo(hash, heads[bucket(hash)] - 1);
  }

  /** The next row with the same hash as this one, or -1. */
  public int after(int row) {
    return skipTo(hashes[row], next[row] - 1);
  }

  private int skipTo(long hash, int from) {
    int row = from;
    while (row >= 0 && hashes[row] != hash) {
      row = next[row] - 1;
    }
    return row;
  }

  private int bucket(long hash) {
    return (int) (hash >>> Integer.SIZE) & (heads.length - 1);
  }
}
