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
 * Decodes all rows of a row group's column for the cache. It goes a batch at a time, since the
 * footer does not tell how large dictionary-encoded values are once expanded.
 */
final class WholeColumn {
  /** Below both of these, a column is not worth loading Arrow for. */
  static final int MIN_ARROW_ROWS = 4096;

  static final int MIN_ARROW_BYTES = 256 << 10;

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

  /** Null if the column outgrew its memory, which leaves the reader somewhere in the middle. */
  @Nullable CachedColumn decode(ColumnReader reader) {
    for (int base = 0; base < rows; base += Batch.MAX_ROWS) {
      int count = Math.min(Batch.MAX_ROWS, rows - base);
      Vector batch = reader.read(base, Vectors.allRows(count), count);
      if (batch.encoding() == Vector.Encoding.DICTIONARY && flat.size() == 0) {
        addIds(batch, base);
      } else if (!spellOut(base) || !append(batch)) {
        return null;
      }
    }
    boolean few = rows < MIN_ARROW_ROWS;
    if (dictionary != null && !(few && textBytes(rows) < MIN_ARROW_BYTES)) {
      Vector encoded = new Vector(flat.type());
      System.arraycopy(ids, 0, encoded.setDictionary(dictionary, rows), 0, rows);
      return ArrowMemory.store(encoded);
    }
    if (!spellOut(rows)) {
      return null;
    }
    return few && flat.retainedBytes() < MIN_ARROW_BYTES
        ? new HeapColumn(flat)
        : ArrowMemory.store(flat);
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
