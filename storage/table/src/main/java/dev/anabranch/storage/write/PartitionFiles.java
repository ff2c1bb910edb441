package dev.anabranch.storage.write;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.parquet.write.EncodedRowGroup;
import dev.anabranch.storage.parquet.write.WriteSchema;
import dev.anabranch.storage.write.Partitioner.Partition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.PropertyUtil;

/**
 * The data file of each partition. All threads add their row groups to the same files. Only a few
 * files are open at once, and the row groups of other partitions wait, encoded, while memory lasts.
 */
final class PartitionFiles {
  private static final long DEFAULT_TARGET_BYTES = 128L << 20;

  /** An open file holds a descriptor, or on S3 a part's buffer. */
  private static final int MAX_OPEN_FILES = 32;

  private final NewFiles newFiles;
  private final WriteSchema schema;
  private final PartitionSpec spec;
  private final SortOrder order;
  private final long targetBytes;
  private final Map<Partition, NewFile> openByLastUse = new LinkedHashMap<>(16, 0.75f, true);
  private final Map<Partition, Waiting> waiting = new LinkedHashMap<>();
  private final MemoryBudget.Reservation reservation;
  private final long maxWaitingBytes;
  private long waitingBytes;
  private final List<DataFile> finished = new ArrayList<>();

  private static final class Waiting {
    final List<EncodedRowGroup> groups = new ArrayList<>();
    long bytes;
  }

  PartitionFiles(
      Table table, NewFiles newFiles, WriteSchema schema, SortOrder order, MemoryBudget memory) {
    this.reservation = memory.reservation("writing " + table.name());
    this.maxWaitingBytes = memory.limit() / 4;
    this.newFiles = newFiles;
    this.schema = schema;
    this.spec = table.spec();
    this.order = order;
    this.targetBytes = targetBytes(table);
  }

  static long targetBytes(Table table) {
    return PropertyUtil.propertyAsLong(
        table.properties(), TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, DEFAULT_TARGET_BYTES);
  }

  synchronized void append(Partition partition, EncodedRowGroup group) {
    if (!waiting.containsKey(partition)
        && (openByLastUse.containsKey(partition) || openByLastUse.size() < MAX_OPEN_FILES)) {
      write(partition, group);
      return;
    }
    Waiting queue = waiting.computeIfAbsent(partition, unused -> new Waiting());
    queue.groups.add(group.copy());
    queue.bytes += group.retainedBytes();
    waitingBytes += group.retainedBytes();
    while (waitingBytes > maxWaitingBytes || !reservation.tryResize(waitingBytes)) {
      writeWaiting(
          Collections.max(waiting.entrySet(), Comparator.comparingLong(e -> e.getValue().bytes))
              .getKey());
    }
  }

  private void writeWaiting(Partition partition) {
    Cancellation.current().check();
    Waiting queue = requireNonNull(waiting.remove(partition));
    queue.groups.forEach(group -> write(partition, group));
    waitingBytes -= queue.bytes;
  }

  private void write(Partition partition, EncodedRowGroup group) {
    NewFile file = openByLastUse.get(partition);
    if (file == null) {
      if (openByLastUse.size() == MAX_OPEN_FILES) {
        finish(openByLastUse.keySet().iterator().next());
      }
      file = newFiles.create(schema, ".parquet");
      openByLastUse.put(partition, file);
    }
    if (file.append(group) >= targetBytes) {
      finish(partition);
    }
  }

  /** Closes the file of a partition that will get no more rows, so that another can be opened. */
  synchronized void complete(Partition partition) {
    if (waiting.containsKey(partition)) {
      writeWaiting(partition);
      reservation.resize(waitingBytes);
    }
    if (openByLastUse.containsKey(partition)) {
      finish(partition);
    }
  }

  synchronized List<DataFile> finish() {
    List.copyOf(waiting.keySet()).forEach(this::writeWaiting);
    release();
    List.copyOf(openByLastUse.keySet()).forEach(this::finish);
    return List.copyOf(finished);
  }

  synchronized void release() {
    reservation.close();
  }

  private void finish(Partition partition) {
    NewFile.Finished file = requireNonNull(openByLastUse.remove(partition)).finish();
    DataFiles.Builder description = file.describe(spec).withSortOrder(order);
    finished.add(
        (spec.isPartitioned() ? description.withPartition(partition) : description).build());
  }
}
