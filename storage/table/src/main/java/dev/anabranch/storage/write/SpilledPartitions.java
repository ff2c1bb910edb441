package dev.anabranch.storage.write;

import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.spill.SpillFile;
import dev.anabranch.storage.spill.StoredBatch;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.write.Partitioner.Partition;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Rows that were spilled because memory ran short before they filled a row group. They wait on disk
 * for the rest of their partition. Thread-safe.
 */
final class SpilledPartitions implements AutoCloseable {
  private static final int BYTES_PER_BLOCK = 64;
  private static final int BYTES_PER_PARTITION = 256;

  /** One partition's rows, in the order in which they were spilled. */
  record Blocks(Partition partition, List<StoredBatch> batches) {}

  private final SpillFile file;
  private final MemoryBudget.Reservation reservation;
  private final long maxIndexBytes;
  private final Map<Partition, Blocks> byPartition = new LinkedHashMap<>();
  private long indexBytes;

  SpilledPartitions(SpillFile file, MemoryBudget memory) {
    this.file = file;
    this.reservation = memory.reservation("rows on their way to disk");
    this.maxIndexBytes = memory.limit() / 8;
  }

  void add(Partition partition, Batch rows) {
    StoredBatch block = file.write(rows);
    synchronized (this) {
      indexBytes += BYTES_PER_BLOCK + (has(partition) ? 0 : BYTES_PER_PARTITION);
      byPartition
          .computeIfAbsent(partition, unused -> new Blocks(partition, new ArrayList<>()))
          .batches()
          .add(block);
    }
  }

  synchronized boolean has(Partition partition) {
    return byPartition.containsKey(partition);
  }

  synchronized boolean isEmpty() {
    return byPartition.isEmpty();
  }

  /** Whether the index of blocks still fits in memory. If not, the caller must drain them. */
  synchronized boolean indexFits() {
    return indexBytes <= maxIndexBytes
        && reservation.tryResize(indexBytes, MemoryBudget.Need.ESSENTIAL);
  }

  /** Removes a partition, or answers null if none is left. */
  synchronized @Nullable Blocks take() {
    Iterator<Blocks> all = byPartition.values().iterator();
    if (!all.hasNext()) {
      return null;
    }
    Blocks first = all.next();
    all.remove();
    indexBytes -= BYTES_PER_PARTITION + (long) BYTES_PER_BLOCK * first.batches().size();
    reservation.resize(Math.min(indexBytes, reservation.bytes()));
    return first;
  }

  @Override
  public synchronized void close() {
    byPartition.clear();
    reservation.close();
    file.close();
  }
}
