package dev.anabranch.storage.scan.key;

import dev.anabranch.storage.cache.ColumnPages;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.parquet.ColumnReader;
import dev.anabranch.storage.parquet.FileBytes;
import dev.anabranch.storage.parquet.PageIndexes;
import dev.anabranch.storage.parquet.ParquetFooter;
import dev.anabranch.storage.parquet.Projection;
import dev.anabranch.storage.parquet.RowGroup;
import dev.anabranch.storage.parquet.RowGroupReader;
import dev.anabranch.storage.scan.morsel.ScanFile;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;

/** One thread's access to some columns of a data file. It touches nothing until it is asked to. */
final class OpenDataFile implements ColumnPages.Source, AutoCloseable {
  private static final int BATCH_ROWS = 1024;

  private final DataFile file;
  private final KeyContext context;
  private @Nullable ScanFile scanFile;
  private @Nullable FileBytes bytes;
  private @Nullable ParquetFooter footer;
  private @Nullable PageIndexes pageIndexes;

  OpenDataFile(DataFile file, KeyContext context) {
    this.file = file;
    this.context = context;
  }

  private ScanFile scanFile() {
    if (scanFile == null) {
      scanFile = context.scanFile(file, null);
    }
    return scanFile;
  }

  @Override
  public FileBytes bytes() {
    if (bytes == null) {
      bytes = scanFile().open();
    }
    return bytes;
  }

  @Override
  public ParquetFooter footer() {
    if (footer == null) {
      footer = scanFile().footer(bytes());
    }
    return footer;
  }

  @Override
  public PageIndexes pageIndexes() {
    if (pageIndexes == null) {
      pageIndexes = scanFile().pageIndexes(bytes(), footer());
    }
    return pageIndexes;
  }

  @Override
  public MemoryBudget memory() {
    return context.memory();
  }

  @Override
  public void fetched(long count) {
    context.counters().addRead(ScanCounters.Unit.BYTES, count);
  }

  Projection project(int column) {
    return scanFile().project(footer(), column);
  }

  /**
   * Hashes the key of the rows at {@code from} to {@code to}, into {@code out} at {@code offset}.
   */
  void hash(TableKey key, int from, int to, int[] out, int offset) {
    List<Projection> columns = key.positions().stream().map(this::project).toList();
    Vector[] vectors = new Vector[columns.size()];
    try (RowGroupReader reader = new RowGroupReader(context.memory())) {
      for (RowGroup group : footer().rowGroups()) {
        int first = (int) group.firstRow();
        int start = Math.max(from, first);
        int end = Math.min(to, first + group.rows());
        if (start >= end) {
          continue;
        }
        PageIndexes pages = end - start == group.rows() ? PageIndexes.NONE : pageIndexes();
        List<ColumnReader> readers = reader.open(bytes(), group, columns, pages);
        for (int count; start < end; start += count) {
          context.cancellation().check();
          count = Math.min(BATCH_ROWS, end - start);
          for (int column = 0; column < vectors.length; column++) {
            vectors[column] =
                readers.get(column).read(start - first, Vectors.allRows(count), count);
          }
          KeyHash.hash(vectors, count, out, offset + start - from);
        }
      }
      fetched(reader.fetchedBytes());
    }
  }

  @Override
  public void close() {
    if (bytes != null) {
      bytes.close();
    }
  }
}
