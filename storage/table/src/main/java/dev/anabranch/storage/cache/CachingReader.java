package dev.anabranch.storage.cache;

import dev.anabranch.storage.arrow.array.ArrowArray;
import dev.anabranch.storage.arrow.array.ArrowRecord;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.parquet.ColumnReader;
import dev.anabranch.storage.parquet.FileBytes;
import dev.anabranch.storage.parquet.PageIndexes;
import dev.anabranch.storage.parquet.Projection;
import dev.anabranch.storage.parquet.RowGroup;
import dev.anabranch.storage.parquet.RowGroupReader;
import dev.anabranch.storage.type.TypeKind.Layout;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads row groups for one thread: from the cache what it has, and the rest from the file. */
public final class CachingReader implements AutoCloseable {
  private static final ColumnPool POOL = ColumnPool.SHARED;

  /** What most writers let a dictionary grow to, with its slices. */
  private static final long USUAL_DICTIONARY_BYTES = 2 << 20;

  private final ColumnCache cache;
  private final MemoryBudget budget;
  private final long maxColumnBytes;
  private final RowGroupReader parquet;
  private final List<ColumnPool.Entry> pinned = new ArrayList<>();
  private final List<ColumnBuffers> buffers = new ArrayList<>();

  /** Each reads one column of this row group whole: to cache it, or after that was given up. */
  private final List<RowGroupReader> retries = new ArrayList<>();

  private long fetchedByRetries;

  public CachingReader(ColumnCache cache, MemoryBudget budget) {
    this.cache = cache;
    this.budget = budget;
    this.maxColumnBytes = WholeColumn.maxBytes(budget);
    this.parquet = new RowGroupReader(budget);
  }

  /** As {@link RowGroupReader#open}. The columns have the same types at every call. */
  public List<ColumnReader> open(
      FileBytes file, RowGroup group, List<Projection> columns, PageIndexes pages) {
    leaveRowGroup();
    if (cache.isOff()) {
      return parquet.open(file, group, columns, pages);
    }
    List<ColumnPool.Key> keys = new ArrayList<>();
    List<@Nullable Cached> cached = new ArrayList<>();
    List<Projection> missing = new ArrayList<>();
    for (Projection column : columns) {
      if (buffers.size() == keys.size()) {
        buffers.add(new ColumnBuffers(column.type()));
      }
      ColumnPool.Key key = cache.keyOf(file.identity(), group, column);
      ColumnPool.Entry entry = POOL.find(key);
      if (entry == null) {
        missing.add(column);
      }
      cached.add(entry == null ? null : readerOf(key, entry, keys.size()));
      keys.add(key);
    }
    Iterator<ColumnReader> fromFile = parquet.open(file, group, missing, pages).iterator();
    List<ColumnReader> readers = new ArrayList<>();
    for (ColumnReader reader : cached) {
      int slot = readers.size();
      readers.add(
          reader == null
              ? new FirstUse(
                  keys.get(slot), file, group, slot, fromFile.next(), pages != PageIndexes.NONE)
              : reader);
    }
    return readers;
  }

  private Cached readerOf(ColumnPool.Key key, ColumnPool.Entry entry, int slot) {
    pinned.add(entry);
    return new Cached(key, entry.column(), entry.column().reader(buffers.get(slot)));
  }

  private record Cached(ColumnPool.Key key, CachedColumn column, ColumnReader reader)
      implements ColumnReader {
    @Override
    public Vector read(int base, int[] rows, int count) {
      return reader.read(base, rows, count);
    }
  }

  /**
   * All rows of the open row group, from some of its readers that have read none. Null if a column
   * cannot be cached, or if {@code rows} are not all; the readers then work as before.
   */
  public @Nullable ArrowRecord share(List<ColumnReader> readers, long rows) {
    if (!readers.stream().allMatch(reader -> canShare(reader, rows))) {
      return null;
    }
    List<ArrowArray> arrays = new ArrayList<>();
    ArrowRecord record = null;
    try {
      for (ColumnReader reader : readers) {
        ArrowArray array = plainArray(reader);
        if (array == null) {
          return null;
        }
        arrays.add(array);
      }
      record = new ArrowRecord(arrays.get(0).length(), arrays, true);
      return record;
    } finally {
      if (record == null) {
        arrays.forEach(ArrowArray::close);
      }
    }
  }

  private static boolean canShare(ColumnReader reader, long rows) {
    return reader instanceof FirstUse first
        ? first.key.rows() == rows
            && (POOL.contains(first.key.asPlain()) || first.decide() instanceof Cached)
        : reader instanceof Cached cached && cached.key().rows() == rows;
  }

  private @Nullable ArrowArray plainArray(ColumnReader reader) {
    if (reader instanceof FirstUse first) {
      ArrowArray known = PlainArrays.find(first.key);
      return known == null ? plainArray(first.decide()) : known;
    } else if (reader instanceof Cached cached) {
      ArrowArray known = PlainArrays.find(cached.key());
      return known == null ? PlainArrays.of(cached.key(), cached.column(), budget) : known;
    }
    return null;
  }

  /** Decides whether to cache a column when its first row is wanted, which may be never. */
  private final class FirstUse implements ColumnReader {
    private final ColumnPool.Key key;
    private final FileBytes file;
    private final RowGroup group;
    private final int slot;

    /** A column of which few pages are wanted is decoded whole only if it is wanted again. */
    private final boolean sparse;

    private ColumnReader reader;
    private boolean decided;

    FirstUse(
        ColumnPool.Key key,
        FileBytes file,
        RowGroup group,
        int slot,
        ColumnReader fromFile,
        boolean sparse) {
      this.sparse = sparse;
      this.key = key;
      this.file = file;
      this.group = group;
      this.slot = slot;
      this.reader = fromFile;
    }

    @Override
    public Vector read(int base, int[] rows, int count) {
      return decide().read(base, rows, count);
    }

    ColumnReader decide() {
      if (!decided) {
        decided = true;
        long bytes = group.decodedSize(key.column());
        if (key.column().source() != null
            && bytes <= maxColumnBytes
            && (!sparse || POOL.missesAgain(key))
            && POOL.wants(key, bytes, heapBytes(bytes))) {
          reader = cached(bytes);
        }
      }
      return reader;
    }

    /** A guess at what of these bytes would stay on the heap. */
    private long heapBytes(long bytes) {
      if (group.rows() < WholeColumn.MIN_ARROW_ROWS) {
        return Math.min(bytes, WholeColumn.MIN_ARROW_BYTES);
      }
      return key.column().type().layout() == Layout.BYTES
          ? Math.min(bytes, USUAL_DICTIONARY_BYTES)
          : 0;
    }

    private ColumnReader cached(long bytes) {
      try (MemoryBudget.Reservation decoding = budget.reservation("caching a column")) {
        if (!decoding.tryResize(bytes, MemoryBudget.Need.OPTIONAL)) {
          return reader;
        }
        WholeColumn whole =
            new WholeColumn(key.column().type(), group.rows(), maxColumnBytes, decoding);
        // A sparse reader would fetch each page with a request of its own.
        CachedColumn column = whole.decode(sparse ? reopened() : reader);
        if (column != null) {
          return readerOf(key, POOL.add(key, column), slot);
        }
        if (whole.isTooLarge()) {
          POOL.noteTooLarge(key);
        }
      }
      // Pages are read only forwards.
      return sparse ? reader : reopened();
    }

    private ColumnReader reopened() {
      RowGroupReader retry = new RowGroupReader(budget);
      retries.add(retry);
      return retry.open(file, group, List.of(key.column())).get(0);
    }
  }

  /** All the bytes that were fetched from files so far. */
  public long fetchedBytes() {
    return parquet.fetchedBytes()
        + fetchedByRetries
        + retries.stream().mapToLong(RowGroupReader::fetchedBytes).sum();
  }

  private void leaveRowGroup() {
    pinned.forEach(POOL::unpin);
    pinned.clear();
    for (RowGroupReader retry : retries) {
      fetchedByRetries += retry.fetchedBytes();
      retry.close();
    }
    retries.clear();
  }

  @Override
  public void close() {
    leaveRowGroup();
    parquet.close();
  }
}
