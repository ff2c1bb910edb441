package dev.anabranch.storage.scan;

import org.jspecify.annotations.Nullable;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/** Steps through the wanted rows of a row group, a batch at a time. */
final class RowCursor {
  private final int batchRows;
  private @Nullable PeekableIntIterator wanted;
  private long firstRow;
  private long rows;
  private long next;
  private long base;
  private int[] offsets = {};
  private int[] picked = {};

  RowCursor(int batchRows) {
    this.batchRows = batchRows;
  }

  /** Starts on some rows of a file. */
  void open(long firstRow, long rows, @Nullable RoaringBitmap wantedRows) {
    this.firstRow = firstRow;
    this.rows = rows;
    next = 0;
    wanted = null;
    if (wantedRows != null && wantedRows.rangeCardinality(firstRow, firstRow + rows) < rows) {
      wanted = wantedRows.getIntIterator();
      wanted.advanceIfNeeded((int) firstRow);
      if (offsets.length == 0) {
        offsets = new int[batchRows];
        picked = new int[batchRows];
      }
    }
  }

  void close() {
    open(0, 0, null);
  }

  /** The size of the next batch; 0 at the end. */
  int advance() {
    if (wanted == null) {
      base = next;
      next = Math.min(rows, next + batchRows);
      return (int) (next - base);
    }
    base = 0;
    int count = 0;
    while (count < batchRows && wanted.hasNext() && wanted.peekNext() < firstRow + rows) {
      offsets[count++] = (int) (wanted.next() - firstRow);
    }
    return count;
  }

  /** Where in the row group {@link #offsetsOf} counts from. */
  int base() {
    return (int) base;
  }

  /** Where in the file {@link #offsetsOf} counts from. */
  long basePosition() {
    return firstRow + base;
  }

  /** From rows of the batch to rows of the file, which has the unwanted ones too. */
  int[] offsetsOf(int[] batchRows, int count) {
    if (wanted == null) {
      return batchRows;
    }
    for (int i = 0; i < count; i++) {
      picked[i] = offsets[batchRows[i]];
    }
    return picked;
  }
}
