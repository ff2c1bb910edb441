package dev.anabranch.storage.scan.morsel;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/** Steps through the wanted rows of a row group, a batch at a time. */
final class RowCursor {
  private final int batchRows;
  private @Nullable RoaringBitmap wantedRows;
  private @Nullable PeekableIntIterator wanted;
  private long firstRow;
  private long end;
  private long next;
  private long base;
  private boolean gaps;
  private int[] offsets = {};
  private int[] picked = {};

  RowCursor(int batchRows) {
    this.batchRows = batchRows;
  }

  /** Starts on some rows of a file. */
  void open(long firstRow, long rows, @Nullable RoaringBitmap wantedRows) {
    this.firstRow = firstRow;
    this.end = firstRow + rows;
    this.next = firstRow;
    this.wantedRows = wantedRows;
    this.wanted = wantedRows == null ? null : wantedRows.getIntIterator();
  }

  void skipTo(long position) {
    next = position;
  }

  void close() {
    open(0, 0, null);
  }

  /** The size of the next batch; 0 at the end. */
  int advance() {
    base = next;
    next = Math.min(end, base + batchRows);
    gaps = wantedRows != null && base < next && !wantedRows.contains(base, next);
    return gaps ? collect(requireNonNull(wanted)) : (int) (next - base);
  }

  /** Fills a batch, however far apart its rows are. */
  private int collect(PeekableIntIterator positions) {
    if (offsets.length == 0) {
      offsets = new int[batchRows];
      picked = new int[batchRows];
    }
    positions.advanceIfNeeded((int) base);
    int count = 0;
    while (count < batchRows && positions.hasNext() && positions.peekNext() < end) {
      offsets[count++] = (int) (positions.next() - base);
    }
    next = count < batchRows ? end : base + offsets[count - 1] + 1;
    return count;
  }

  /** Whether this is the first batch, and no row from here to the end is left out. */
  boolean beginsWholeGroup() {
    return base == firstRow && (wantedRows == null || wantedRows.contains(firstRow, end));
  }

  long rows() {
    return end - firstRow;
  }

  /** Where in the row group {@link #offsetsOf} counts from. */
  int base() {
    return (int) (base - firstRow);
  }

  /** Where in the file {@link #offsetsOf} counts from. */
  long basePosition() {
    return base;
  }

  /** Maps rows of the batch to offsets in the file, where deleted rows lie between them. */
  int[] offsetsOf(int[] rows, int count) {
    if (!gaps) {
      return rows;
    }
    for (int i = 0; i < count; i++) {
      picked[i] = offsets[rows[i]];
    }
    return picked;
  }
}
