package dev.anabranch.storage.scan.key;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.fileio.WarehouseIo;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.object.StagedObject;
import dev.anabranch.storage.object.StoreErrors;
import dev.anabranch.storage.parquet.ParquetField;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Opens, builds and stores the index of one key in one data file, for one thread. */
public final class IndexLoader implements FileIndex.Loader, AutoCloseable {
  /** A file of up to this many rows is hashed about as fast as an index file is opened. */
  private static final int MAX_SMALL_ROWS = 16_384;

  /** A hash and an entry. */
  private static final long BUILD_BYTES_PER_ROW = Integer.BYTES + Long.BYTES;

  private static final int MIN_ROWS_PER_THREAD = 1 << 18;
  private static final long MEMORY_PER_THREAD = 128 << 20;

  private final DataFile file;
  private final TableKey key;
  private final KeyContext context;
  private final boolean hasRoom;
  private final OpenDataFile data;
  private final int rows;

  IndexLoader(DataFile file, TableKey key, KeyContext context, boolean hasRoom) {
    this.file = file;
    this.key = key;
    this.context = context;
    this.hasRoom = hasRoom;
    this.data = new OpenDataFile(file, context);
    this.rows = Math.toIntExact(file.recordCount());
  }

  /** Whether the file can have an index at all. */
  static boolean isIndexable(DataFile file) {
    return file.format() == FileFormat.PARQUET && file.recordCount() < Integer.MAX_VALUE - 16;
  }

  /** Whether the file may be worth an index file. Nothing is read. */
  public static boolean mayStore(DataFile file, Table table) {
    return file.recordCount() > MAX_SMALL_ROWS
        && isIndexable(file)
        && table.io() instanceof WarehouseIo io
        && io.owns(file.location())
        && !io.isInMemory();
  }

  /**
   * Writes the key's index file, unless the data file needs none or has it, or memory is short. A
   * rollback deletes it.
   *
   * @param isNew whether the data file was just written, and so has no index file yet
   * @param beforeWrite is told the index file's location
   */
  public static void store(
      DataFile file,
      TableKey key,
      KeyContext context,
      boolean isNew,
      Consumer<String> beforeWrite) {
    try (IndexLoader loader = new IndexLoader(file, key, context, false)) {
      if (loader.isStorable()
          && loader.zones().isEmpty()
          && (isNew || loader.indexFile().readDirectory(context) == null)) {
        String location = loader.indexFile().location();
        ((VersionedTable) context.table()).noteWritten(location);
        beforeWrite.accept(location);
        loader.write(isNew);
      }
    }
  }

  /** The quickest index that the file has. A missing index file is written, if that is allowed. */
  FileIndex open(Object name) {
    if (rows > MAX_SMALL_ROWS) {
      IndexFile.Directory directory =
          key.declared() && mayStore(file, context.table())
              ? indexFile().readDirectory(context)
              : null;
      if (directory != null) {
        return new StoredIndex(directory, name, context.indexes());
      }
      List<ZonedIndex.Zone> zones = zones();
      return zones.isEmpty() ? rebuild(name) : ZonedIndex.of(zones, name, context.indexes());
    }
    return ZonedIndex.ofWholeFile(rows, name, context.indexes());
  }

  /** An index in place of an index file that is missing or damaged. */
  FileIndex rebuild(Object name) {
    IndexFile.Directory directory = null;
    try {
      directory = isStorable() && write(false) ? indexFile().readDirectory(context) : null;
    } catch (AnabranchException e) {
      // A read must not fail because it may not write, or because the disk is full.
      context.cancellation().check();
      LoggerFactory.getLogger(IndexLoader.class)
          .debug("Could not store an index of {}", file.location(), e);
    }
    return directory == null
        ? ZonedIndex.ofWholeFile(rows, name, context.indexes())
        : new StoredIndex(directory, name, context.indexes());
  }

  private List<ZonedIndex.Zone> zones() {
    return ZonedIndex.zonesOf(data, key.positions().get(0));
  }

  /** A column that the file lacks, or has only by name, may read differently on another branch. */
  private boolean isStorable() {
    return key.declared()
        && mayStore(file, context.table())
        && key.positions().stream()
            .allMatch(
                column -> {
                  ParquetField source = data.project(column).source();
                  return source != null
                      && source.id() == context.schema().columns().get(column).fieldId();
                });
  }

  private IndexFile indexFile() {
    return new IndexFile(file, key.of(context.schema().columns()));
  }

  /** False if memory is short. */
  private boolean write(boolean isNew) {
    IndexFile target = indexFile();
    try (MemoryBudget.Reservation memory = reserve(rows)) {
      if (memory == null) {
        return false;
      }
      if (isNew) {
        // Nobody else knows the name yet, and a vacuum finds what a killed writer leaves under it.
        try (OutputStream out = context.table().io().newOutputFile(target.location()).create()) {
          target.write(entries(0, rows), out);
        }
        return true;
      }
      try (StagedObject staged = ((WarehouseIo) context.table().io()).stage(target.location())) {
        target.write(entries(0, rows), staged.content());
        staged.publish();
        return true;
      }
    } catch (IOException e) {
      throw StoreErrors.of("write", target.location(), e);
    }
  }

  @Override
  public long @Nullable [] build(int from, int to) {
    // An index that the cache cannot keep would be built for each look-up, and a scan is quicker.
    if (to - from == rows && rows > MAX_SMALL_ROWS && !hasRoom) {
      return null;
    }
    try (MemoryBudget.Reservation memory = reserve(to - from)) {
      return memory == null ? null : entries(from, to);
    }
  }

  private MemoryBudget.@Nullable Reservation reserve(int count) {
    MemoryBudget.Reservation memory = context.memory().reservation("indexing a key");
    return memory.tryResize(count * BUILD_BYTES_PER_ROW, MemoryBudget.Need.OPTIONAL)
        ? memory
        : null;
  }

  private long[] entries(int from, int to) {
    int[] hashes = new int[to - from];
    long most =
        Math.min(
            Runtime.getRuntime().availableProcessors(),
            context.memory().limit() / MEMORY_PER_THREAD);
    int threads = (int) Math.min(most, hashes.length / MIN_ROWS_PER_THREAD);
    if (threads < 2) {
      data.hash(key, from, to, hashes, 0);
    } else {
      try (IoPool pool = IoPool.open()) {
        pool.map(
            IntStream.range(0, threads).boxed().toList(),
            share -> {
              int start = (int) ((long) hashes.length * share / threads);
              int end = (int) ((long) hashes.length * (share + 1) / threads);
              try (OpenDataFile own = new OpenDataFile(file, context)) {
                own.hash(key, from + start, from + end, hashes, start);
              }
              return share;
            });
      }
    }
    return IndexEntries.sorted(hashes, from);
  }

  @Override
  public long @Nullable [][] read(IndexFile.Directory directory, int firstBlock, int count) {
    return indexFile().readBlocks(context, directory, firstBlock, count);
  }

  @Override
  public boolean hasRoom() {
    return hasRoom;
  }

  @Override
  public void close() {
    data.close();
  }
}
