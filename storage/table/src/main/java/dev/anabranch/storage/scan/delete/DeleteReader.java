package dev.anabranch.storage.scan.delete;

import dev.anabranch.storage.cache.MetadataCache;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.scan.datafile.FileOpener;
import dev.anabranch.storage.scan.morsel.FileScan;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.types.Types.NestedField;
import org.roaringbitmap.RoaringBitmap;

/**
 * Reads delete files, and the data files that they are matched against, under one statement's
 * memory budget and cancellation.
 */
final class DeleteReader implements AutoCloseable {
  private static final long BITMAP_BYTES = 128;
  private static final long CONTAINER_BYTES = 48;

  private final FileOpener files;
  private final MetadataCache cache;
  private final MemoryBudget memory;
  private final Cancellation cancellation;
  private volatile boolean closed;

  DeleteReader(
      FileOpener files, MetadataCache cache, MemoryBudget memory, Cancellation cancellation) {
    this.files = files;
    this.cache = cache;
    this.memory = memory.child();
    this.cancellation = cancellation;
  }

  FileOpener files() {
    return files;
  }

  MetadataCache cache() {
    return cache;
  }

  MemoryBudget memory() {
    return memory;
  }

  Cancellation cancellation() {
    return cancellation;
  }

  void forEachBatch(ContentFile<?> file, List<NestedField> fields, Consumer<Batch> action) {
    List<Field> columns = IcebergTypes.toSql(fields, TableDefinition.EMPTY);
    FileScan.readAll(
        files.scanFile(file, fields, columns, () -> null),
        columns,
        memory,
        cancellation,
        batch -> {
          // A thread that reads ahead may still be here when its scan has ended.
          if (closed) {
            throw SqlState.CANCELLED.error("The scan was closed.");
          }
          action.accept(batch);
          return true;
        });
  }

  /**
   * Runs {@code work} under the lock. The wait needs no cancellation check: the lock's holder
   * belongs to the same statement, and stops when that is cancelled.
   */
  static <T> T locked(Lock lock, Supplier<T> work) {
    try {
      if (!lock.tryLock()) {
        lock.lockInterruptibly();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlState.CANCELLED.error(e, "The statement's thread was interrupted.");
    }
    try {
      return work.get();
    } finally {
      lock.unlock();
    }
  }

  /** Gives up a bitmap's spare capacity, and returns the heap that it then takes. */
  static long trim(RoaringBitmap positions) {
    positions.trim();
    return heapBytes(positions);
  }

  static long heapBytes(RoaringBitmap positions) {
    return BITMAP_BYTES
        + CONTAINER_BYTES * positions.getContainerCount()
        + positions.getLongSizeInBytes();
  }

  @Override
  public void close() {
    closed = true;
    memory.close();
  }
}
