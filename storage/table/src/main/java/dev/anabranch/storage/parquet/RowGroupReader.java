package dev.anabranch.storage.parquet;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.parquet.decode.Decompressor;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.parquet.format.CompressionCodec;

/**
 * Reads row groups, one after the other, for one thread. Chunks that lie close together are fetched
 * in one read, when the first of them is needed. Buffers live on from one row group to the next.
 */
public final class RowGroupReader implements AutoCloseable {
  private static final int MAX_GAP = 32 << 10;
  private static final int MIN_WINDOW = 64 << 10;
  private static final int MAX_WINDOW = 8 << 20;

  /** A thread's windows together aim to stay within this fraction of the memory limit. */
  private static final int MEMORY_SHARE = 16;

  private final long memoryLimit;
  private final ReaderMemory memory;
  private final Decompressor decompressor = new Decompressor();
  private final List<FileWindow> windows = new ArrayList<>();
  private final List<PageCursor> cursors = new ArrayList<>();
  private final List<ColumnReader> readers = new ArrayList<>();
  private List<Projection> columns = List.of();
  private int windowsInUse;
  private long fetchedBefore;
  private String fileName = "";

  public RowGroupReader(MemoryBudget budget) {
    this.memoryLimit = budget.limit();
    this.memory = new ReaderMemory(budget);
  }

  /** A reader for each column, good until the next call. Nothing is fetched yet. */
  public List<ColumnReader> open(FileBytes file, RowGroup group, List<Projection> wanted) {
    return open(file, group, wanted, PageIndexes.NONE);
  }

  /** For a few rows: a column with an offset index in {@code pages} fetches only their pages. */
  public List<ColumnReader> open(
      FileBytes file, RowGroup group, List<Projection> wanted, PageIndexes pages) {
    fileName = file.name();
    if (!wanted.equals(columns)) {
      cursors.forEach(PageCursor::release);
      cursors.clear();
      readers.clear();
      wanted.forEach(column -> readers.add(readerOf(column)));
      columns = wanted;
    }
    try {
      assignWindows(file, group, pages);
    } catch (RuntimeException e) {
      throw ParquetErrors.explain(fileName, "its footer", e);
    }
    return readers;
  }

  /** All the bytes that were fetched so far. */
  public long fetchedBytes() {
    long total = fetchedBefore;
    for (int window = 0; window < windowsInUse; window++) {
      total += windows.get(window).fetchedBytes();
    }
    return total;
  }

  private void assignWindows(FileBytes file, RowGroup group, PageIndexes pages) {
    fetchedBefore = fetchedBytes();
    windowsInUse = 0;
    cursors.sort(Comparator.comparingLong(cursor -> group.start(cursor.chunk())));
    long share = memoryLimit / MEMORY_SHARE / Math.max(1, cursors.size());
    int windowSize = (int) Math.max(MIN_WINDOW, Math.min(MAX_WINDOW, share));
    FileWindow window = null;
    for (PageCursor cursor : cursors) {
      CompressionCodec codec = group.chunk(cursor.chunk()).getCodec();
      if (!Decompressor.supports(codec)) {
        throw SqlState.NOT_SUPPORTED.error(
            "The Parquet file %s is compressed with %s, which is not supported.", fileName, codec);
      }
      long start = group.start(cursor.chunk());
      long end = start + group.size(cursor.chunk());
      PageLocations locations =
          cursor.depth().repetition() == 0 ? pages.locations(group, cursor.chunk()) : null;
      if (window == null || locations != null || !window.extend(start, end, MAX_GAP)) {
        if (windowsInUse == windows.size()) {
          windows.add(new FileWindow(memory, file));
        }
        window = windows.get(windowsInUse++);
        window.open(file, start, end, locations == null ? windowSize : 0);
      }
      cursor.open(window, group, locations);
    }
  }

  private ColumnReader readerOf(Projection column) {
    ParquetField source = column.source();
    if (source == null) {
      return constant(column);
    }
    ColumnReader reader =
        column.type().kind().isNested()
            ? nested(column)
            : new FlatColumnReader(cursorOf(column), column.type());
    return (base, rows, count) -> {
      try {
        return reader.read(base, rows, count);
      } catch (RuntimeException e) {
        throw ParquetErrors.explain(fileName, "the column " + source.name(), e);
      }
    };
  }

  /** Reads a column that the file lacks. */
  private static ColumnReader constant(Projection column) {
    Vector value = Values.single(column.type(), column.constant());
    Vector out = new Vector(column.type());
    return (base, rows, count) -> {
      out.setConstant(value, count);
      return out;
    };
  }

  private ColumnReader nested(Projection column) {
    NestedReader reader = new NestedGroupReader(column, this::cursorOf);
    Vector out = new Vector(column.type());
    return (base, rows, count) -> {
      reader.read(base, rows, count, out);
      return out;
    };
  }

  private PageCursor cursorOf(Projection leaf) {
    PageCursor cursor = new PageCursor(leaf, decompressor, memory);
    cursors.add(cursor);
    return cursor;
  }

  @Override
  public void close() {
    decompressor.close();
    memory.close();
  }
}
