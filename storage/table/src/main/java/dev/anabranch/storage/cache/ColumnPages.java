package dev.anabranch.storage.cache;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.parquet.ColumnReader;
import dev.anabranch.storage.parquet.FileBytes;
import dev.anabranch.storage.parquet.PageIndexes;
import dev.anabranch.storage.parquet.PageLocations;
import dev.anabranch.storage.parquet.ParquetFooter;
import dev.anabranch.storage.parquet.Projection;
import dev.anabranch.storage.parquet.RowGroup;
import dev.anabranch.storage.parquet.RowGroupReader;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads single rows of one column of a file. It decodes and caches a page at a time, or uses the
 * whole row group's column if a scan has cached that. Reading a cached page takes no lock. Threads
 * share it.
 */
public final class ColumnPages {
  private static final ColumnPool POOL = ColumnPool.SHARED;

  /** The rows of a "page" of a column that has no offset index. */
  private static final int USUAL_PAGE_ROWS = 16_384;

  /** Up to this many rows that share a dictionary are one page, so that it is cached once. */
  private static final int MAX_ROWS_PER_DICTIONARY = 1 << 18;

  /** The first pages stay on the heap, so that a few look-ups do not load Arrow. */
  private static final long MAX_HEAP_BYTES = 32 << 20;

  /** The file, as far as a page that is not cached needs it. */
  public interface Source {
    FileBytes bytes();

    ParquetFooter footer();

    PageIndexes pageIndexes();

    MemoryBudget memory();

    /** Is told of each read. */
    void fetched(long bytes);
  }

  private final ColumnCache cache;
  private final Projection column;

  /** Each page's first position in the file, and then the file's length. */
  private final int[] starts;

  private final int[] rowGroups;
  private final AtomicReferenceArray<ColumnPool.@Nullable Entry> entries;

  public ColumnPages(ColumnCache cache, Projection column, Source file) {
    this.cache = cache;
    this.column = column;
    IntStream.Builder firsts = IntStream.builder();
    IntStream.Builder owners = IntStream.builder();
    List<RowGroup> groups = file.footer().rowGroups();
    for (int index = 0; index < groups.size(); index++) {
      RowGroup group = groups.get(index);
      for (int row : firstRows(group, file.pageIndexes().locations(group, column))) {
        firsts.add(Math.toIntExact(group.firstRow() + row));
        owners.add(index);
      }
    }
    this.starts = firsts.add(Math.toIntExact(file.footer().rows())).build().toArray();
    this.rowGroups = owners.build().toArray();
    this.entries = new AtomicReferenceArray<>(rowGroups.length);
  }

  private int[] firstRows(RowGroup group, @Nullable PageLocations pages) {
    if (group.hasTextDictionary(column) && group.rows() <= MAX_ROWS_PER_DICTIONARY) {
      return new int[] {0};
    }
    return pages == null
        ? IntStream.rangeClosed(0, (group.rows() - 1) / USUAL_PAGE_ROWS)
            .map(page -> page * USUAL_PAGE_ROWS)
            .toArray()
        : IntStream.range(0, pages.count()).map(pages::firstRow).toArray();
  }

  public long heapBytes() {
    return 512 + 96L * starts.length;
  }

  /** Whether reading this position would need no I/O. */
  public boolean isCached(int position) {
    ColumnPool.Entry entry = entries.get(pageOf(position));
    if (entry == null || !entry.tryPin()) {
      return column.source() == null;
    }
    POOL.unpin(entry);
    return true;
  }

  /** The values at some ascending positions, in a vector that lasts until the buffers' next use. */
  public Vector read(int[] positions, int count, ColumnBuffers buffers, Source file) {
    if (column.source() == null) {
      buffers.out().setConstant(Values.single(column.type(), column.constant()), count);
      return buffers.out();
    }
    int first = pageOf(positions[0]);
    if (positions[count - 1] < starts[first + 1]) {
      return readPage(first, positions, count, buffers, file);
    }
    Vector all = new Vector(column.type());
    for (int from = 0, to = 0; from < count; from = to) {
      int page = pageOf(positions[from]);
      while (to < count && positions[to] < starts[page + 1]) {
        to++;
      }
      int[] some = Arrays.copyOfRange(positions, from, to);
      Vectors.append(readPage(page, some, some.length, buffers, file), all);
    }
    return all;
  }

  private int pageOf(int position) {
    int found = Arrays.binarySearch(starts, position);
    return found < 0 ? -found - 2 : found;
  }

  private Vector readPage(
      int page, int[] positions, int count, ColumnBuffers buffers, Source file) {
    ColumnPool.Entry entry = entries.get(page);
    if (entry == null || !entry.tryPin()) {
      RowGroup group = file.footer().rowGroups().get(rowGroups[page]);
      entry = cache.isOff() ? null : load(page, group, file);
      if (entry == null) {
        int base = (int) -group.firstRow();
        return requireNonNull(
            fromFile(group, file, rows -> Vectors.copyOf(rows.read(base, positions, count))));
      }
      entries.set(page, entry);
    }
    try {
      return entry.column().reader(buffers).read((int) -entry.firstRow, positions, count);
    } finally {
      POOL.unpin(entry);
    }
  }

  /** A pinned entry that holds the page; null if it is not worth caching. */
  private ColumnPool.@Nullable Entry load(int page, RowGroup group, Source file) {
    String identity = file.bytes().identity();
    int rows = starts[page + 1] - starts[page];
    ColumnPool.Key whole = cache.keyOf(identity, group, column);
    ColumnPool.Key key = new ColumnPool.Key(cache, identity, starts[page], rows, column);
    ColumnPool.Entry known = POOL.find(POOL.contains(whole) ? whole : key);
    if (known != null) {
      return known;
    }
    long bytes = (long) ((double) group.decodedSize(column) * rows / group.rows());
    long maxBytes = WholeColumn.maxBytes(file.memory());
    long heapRoom = MemoryBudget.roomFor(MemoryBudget.CacheShare.COLUMNS);
    boolean onHeap = POOL.heapBytes() + bytes < Math.min(MAX_HEAP_BYTES, heapRoom / 2);
    try (MemoryBudget.Reservation decoding = file.memory().reservation("caching a page")) {
      if (bytes > maxBytes
          || !POOL.wants(key, bytes, onHeap ? bytes : 0)
          || !decoding.tryResize(bytes, MemoryBudget.Need.OPTIONAL)) {
        return null;
      }
      WholeColumn values = new WholeColumn(column.type(), rows, maxBytes, decoding);
      int firstRow = (int) (starts[page] - group.firstRow());
      CachedColumn decoded = fromFile(group, file, all -> values.decodePage(all, firstRow, onHeap));
      if (values.isTooLarge()) {
        POOL.noteTooLarge(key);
      }
      return decoded == null ? null : POOL.add(key, decoded);
    }
  }

  private <T> @Nullable T fromFile(
      RowGroup group, Source file, Function<ColumnReader, @Nullable T> read) {
    try (RowGroupReader reader = new RowGroupReader(file.memory())) {
      T result =
          read.apply(reader.open(file.bytes(), group, List.of(column), file.pageIndexes()).get(0));
      file.fetched(reader.fetchedBytes());
      return result;
    }
  }
}
