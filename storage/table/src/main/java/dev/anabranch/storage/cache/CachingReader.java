package dev.anabranch.storage.cache;

import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.parquet.ColumnReader;
import dev.anabranch.storage.parquet.FileBytes;
import dev.anabranch.storage.parquet.Projection;
import dev.anabranch.storage.parquet.RowGroup;
import dev.anabranch.storage.parquet.RowGroupReader;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads row groups for one thread: from the cache what it has, and the rest from the file. */
public final class CachingReader implements AutoCloseable {
  private static final int MIN_ARROW_ROWS = 4096;

  /** Decoding a whole column takes heap for a moment, so larger ones are only streamed. */
  private static final long MAX_COLUMN_BYTES = 32 << 20;

  private final ColumnCache cache;
  private final long maxColumnBytes;
  private final RowGroupReader parquet;
  private final List<ColumnCache.Entry> pinned = new ArrayList<>();
  private final List<ColumnBuffers> buffers = new ArrayList<>();
  private int[] allRows = {};

  public CachingReader(ColumnCache cache, MemoryBudget budget) {
    this.cache = cache;
    this.maxColumnBytes = Math.min(MAX_COLUMN_BYTES, budget.limit() / 16);
    this.parquet = new RowGroupReader(budget);
  }

  /** As {@link RowGroupReader#open}. The columns have the same types at every call. */
  public List<ColumnReader> open(FileBytes file, RowGroup group, List<Projection> columns) {
    unpinAll();
    if (cache.isOff()) {
      return parquet.open(file, group, columns);
    }
    List<ColumnCache.Key> keys = new ArrayList<>();
    List<@Nullable ColumnReader> cached = new ArrayList<>();
    List<Projection> missing = new ArrayList<>();
    for (Projection column : columns) {
      if (buffers.size() == keys.size()) {
        buffers.add(new ColumnBuffers(column.type()));
      }
      ColumnCache.Key key = new ColumnCache.Key(file.identity(), group.firstRow(), column);
      ColumnCache.Entry entry = cache.find(key);
      if (entry == null) {
        missing.add(column);
      }
      cached.add(entry == null ? null : readerOf(entry, keys.size()));
      keys.add(key);
    }
    Iterator<ColumnReader> fromFile = parquet.open(file, group, missing).iterator();
    List<ColumnReader> readers = new ArrayList<>();
    for (ColumnReader reader : cached) {
      int slot = readers.size();
      readers.add(
          reader == null ? new FirstUse(keys.get(slot), group, slot, fromFile.next()) : reader);
    }
    return readers;
  }

  private ColumnReader readerOf(ColumnCache.Entry entry, int slot) {
    pinned.add(entry);
    return entry.column.reader(buffers.get(slot));
  }

  /** Decides whether to cache a column when its first row is wanted, which may be never. */
  private final class FirstUse implements ColumnReader {
    private final ColumnCache.Key key;
    private final RowGroup group;
    private final int slot;
    private ColumnReader reader;
    private boolean decided;

    FirstUse(ColumnCache.Key key, RowGroup group, int slot, ColumnReader fromFile) {
      this.key = key;
      this.group = group;
      this.slot = slot;
      this.reader = fromFile;
    }

    @Override
    public Vector read(int base, int[] rows, int count) {
      if (!decided) {
        decided = true;
        long bytes = group.decodedSize(key.column());
        if (key.column().source() != null && bytes <= maxColumnBytes && cache.wants(key, bytes)) {
          reader = readerOf(cache.add(key, decodeWhole()), slot);
        }
      }
      return reader.read(base, rows, count);
    }

    private CachedColumn decodeWhole() {
      if (allRows.length < group.rows()) {
        allRows = Vectors.allRows(group.rows());
      }
      Vector whole = reader.read(0, allRows, group.rows());
      return group.rows() < MIN_ARROW_ROWS || whole.type().kind().isNested()
          ? new HeapColumn(Vectors.copyOf(whole))
          : ArrowMemory.store(whole);
    }
  }

  /** All the bytes that were fetched from files so far. */
  public long fetchedBytes() {
    return parquet.fetchedBytes();
  }

  private void unpinAll() {
    pinned.forEach(cache::unpin);
    pinned.clear();
  }

  @Override
  public void close() {
    unpinAll();
    parquet.close();
  }
}
