package dev.anabranch.storage.cache;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.memory.MemoryBudget.Need;
import dev.anabranch.storage.parquet.ColumnReader;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a column of a row group, or one page of it, for the cache. It goes a batch at a time,
 * since the footer does not tell how large dictionary-encoded values are once expanded.
 */
final class WholeColumn {
  /** Below both of these, a column is not worth loading Arrow for. */
  static final int MIN_ARROW_ROWS = 4096;

  static final int MIN_ARROW_BYTES = 256 << 10;

  /** Decoding takes heap for a moment, so larger columns are only streamed. */
  private static final long MAX_BYTES = 32 << 20;

  private final int rows;
  private final long maxBytes;
  private final MemoryBudget.Reservation reservation;
  private final Vector flat;
  private long needed;

  // Used while every batch is dictionary-encoded. {@code flat} is empty until one is not.
  private @Nullable Vector dictionary;
  private int[] ids = {};

  WholeColumn(DataType type, int rows, long maxBytes, MemoryBudget.Reservation reservation) {
    this.rows = rows;
    this.maxBytes = maxBytes;
    this.reservation = reservation;
    this.flat = new Vector(type);
  }

  static long maxBytes(MemoryBudget budget) {
    return Math.min(MAX_BYTES, budget.limit() / 16);
  }

  /** False if the column outgrew its memory, which leaves the reader somewhere in the middle. */
  private boolean fill(ColumnReader reader, int firstRow) {
    for (int base = 0; base < rows; base += Batch.MAX_ROWS) {
      int count = Math.min(Batch.MAX_ROWS, rows - base);
      Vector batch = reader.read(firstRow + base, Vectors.allRows(count), count);
      if (batch.encoding() == Vector.Encoding.DICTIONARY && flat.size() == 0) {
        addIds(batch, base);
      } else if (!spellOut(base) || !append(batch)) {
        return false;
      }
    }
    return true;
  }

  /** The rows from {@code firstRow} on. Null if they outgrew their memory. */
  @Nullable CachedColumn decodePage(ColumnReader reader, int firstRow, boolean onHeap) {
    if (!fill(reader, firstRow)) {
      return null;
    }
    Vector values = dictionary == null ? flat : encoded(dictionary);
    return onHeap ? new HeapColumn(values) : ArrowColumn.compact(values);
  }

  private Vector encoded(Vector values) {
    Vector encoded = new Vector(flat.type());
    System.arraycopy(ids, 0, encoded.setDictionary(values, rows), 0, rows);
    return encoded;
  }

  /** All rows. Null if they outgrew their memory. */
  @Nullable CachedColumn decode(ColumnReader reader) {
    if (!fill(reader, 0)) {
      return null;
    }
    boolean few = rows < MIN_ARROW_ROWS;
    if (dictionary != null && !(few && textBytes(rows) < MIN_ARROW_BYTES)) {
      return ArrowColumn.compact(encoded(dictionary));
    }
    if (!spellOut(rows)) {
      return null;
    }
    return few && flat.retainedBytes() < MIN_ARROW_BYTES
        ? new HeapColumn(flat)
        : ArrowColumn.compact(flat);
  }

  /** Whether it is the column that is too large, and not the statement that is short of memory. */
  boolean isTooLarge() {
    return needed > maxBytes;
  }

  private void addIds(Vector batch, int base) {
    ids = ids.length == 0 ? new int[rows] : ids;
    System.arraycopy(batch.ids(), 0, ids, base, batch.size());
    // A batch with nulls has the same dictionary with one more entry.
    if (dictionary == null || batch.values().size() > dictionary.size()) {
      dictionary = batch.values();
    }
  }

  /** Before the first flat row: turns the first {@code count} ids, if any, into their values. */
  private boolean spellOut(int count) {
    if (flat.size() > 0) {
      return true;
    }
    flat.resize(rows);
    flat.resize(0);
    if (dictionary != null) {
      if (!hasRoomFor(textBytes(count))) {
        return false;
      }
      Vectors.append(dictionary, ids, count, flat);
      dictionary = null;
    }
    return true;
  }

  private long textBytes(int count) {
    int[] lengths = requireNonNull(dictionary).lengths();
    long total = 0;
    for (int row = 0; row < count; row++) {
      total += lengths[ids[row]];
    }
    return total;
  }

  private boolean append(Vector batch) {
    Vectors.append(batch, flat);
    return hasRoomFor(flat.retainedBytes());
  }

  private boolean hasRoomFor(long bytes) {
    // An array that has just doubled is half empty.
    needed = bytes / 2;
    return needed <= maxBytes
        && (bytes <= reservation.bytes() || reservation.tryResize(bytes, Need.OPTIONAL));
  }
}
