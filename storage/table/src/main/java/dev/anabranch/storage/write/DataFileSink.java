package dev.anabranch.storage.write;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.parquet.write.EncodedRowGroup;
import dev.anabranch.storage.parquet.write.RowGroupEncoder;
import dev.anabranch.storage.parquet.write.WriteOptions;
import dev.anabranch.storage.parquet.write.WriteSchema;
import dev.anabranch.storage.resource.Parallelism;
import dev.anabranch.storage.scan.key.TableKey;
import dev.anabranch.storage.source.RowSink;
import dev.anabranch.storage.spill.SpillSpace;
import dev.anabranch.storage.spill.StoredBatch;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vectors;
import dev.anabranch.storage.write.Partitioner.Partition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;

/**
 * Writes rows of a table's current schema as data files under its current partition spec.
 *
 * <p>Each thread buffers a row group for every partition that it meets. When memory runs short, the
 * fullest buffers are evicted: large ones become row groups, and small ones are spilled, to be
 * written with the rest of their partition at the end. So any number of partitions fits any memory
 * limit, without producing many small files.
 */
public final class DataFileSink implements RowSink {
  private final String name;
  private final Table table;
  private final MemoryBudget memory;
  private final WriteSchema schema;
  private final NewFiles newFiles;
  private final PartitionFiles files;
  private final SpilledPartitions spilled;
  private final boolean alwaysSpills;
  private final WriteOptions options;
  private final Parallelism encoders;
  private final AtomicInteger activeWriters = new AtomicInteger();

  /**
   * @param order the sort order recorded for the files. If it is sorted, the rows must arrive in
   *     that order, through one writer.
   */
  public DataFileSink(
      String name,
      Table table,
      SortOrder order,
      MemoryBudget memory,
      SpillSpace spill,
      Parallelism encoders) {
    this.encoders = encoders;
    this.name = name;
    this.table = table;
    this.memory = memory;
    this.schema = new WriteSchema(table.schema(), table.properties());
    this.newFiles = new NewFiles(table);
    this.files = new PartitionFiles(table, newFiles, schema, order, memory);
    List<DataType> types =
        table.schema().columns().stream().map(column -> IcebergTypes.toSql(column.type())).toList();
    this.spilled = new SpilledPartitions(spill.newFile(types), memory);
    this.options = optionsOf(table);
    this.alwaysSpills = spill.forced() && table.spec().isPartitioned();
  }

  static WriteOptions optionsOf(Table table) {
    return WriteOptions.ofData(
        table.properties(),
        TableKey.allOf(table, table.schema()).isEmpty()
            ? WriteOptions.PAGE_BYTES
            : WriteOptions.SMALL_PAGE_BYTES);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public RowSink.Writer newWriter() {
    return new BufferingWriter();
  }

  /** Ends the files and indexes their keys, once every writer has finished. */
  public List<DataFile> finish() {
    spilled.close();
    List<DataFile> written = files.finish();
    IndexWriter.indexNew(table, written, memory, newFiles);
    return written;
  }

  /** Deletes all that was written. Never call it once a commit may name the files. */
  public void discard() {
    try (spilled) {
      files.release();
      newFiles.discard();
    }
  }

  private final class BufferingWriter implements RowSink.Writer {
    private final Partitioner partitioner = new Partitioner(table.schema(), table.spec());
    private final RowGroupEncoder encoder = new RowGroupEncoder(schema, options);
    private final Map<Partition, RowBuffer> buffers = new LinkedHashMap<>();
    private final MemoryBudget.Reservation reservation = memory.reservation("writing " + name);
    private long bufferedBytes;
    private long largestBuffer;

    BufferingWriter() {
      activeWriters.incrementAndGet();
    }

    @Override
    public void write(Batch batch) {
      if (batch.size() == 0) {
        return;
      }
      partitioner.split(batch, (partition, rows, count) -> add(partition, batch, rows, count));
      if (alwaysSpills) {
        spillAll();
      }
      while (!buffers.isEmpty() && !fits()) {
        evictFullestHalf();
        if (!spilled.indexFits()) {
          spillAll();
          writeSpilled();
        }
      }
    }

    /** The next batch may double a buffer. Half the limit stays free for the feeding query. */
    private boolean fits() {
      long bytes = bufferedBytes + largestBuffer;
      return bytes <= memory.limit() / 2 / activeWriters.get()
          && reservation.tryResize(bytes + encoder.retainedBytes());
    }

    private void add(Partition partition, Batch batch, int[] rows, int count) {
      RowBuffer buffer = buffers.computeIfAbsent(partition, unused -> new RowBuffer(batch));
      if (buffer.size() + count > RowGroupEncoder.ROWS) {
        flush(partition, buffer, false);
      }
      bufferedBytes += buffer.add(batch, rows, count);
      largestBuffer = Math.max(largestBuffer, buffer.retainedBytes());
      if (buffer.retainedBytes() > options.groupBytes()) {
        evict(partition, false);
      }
    }

    private void evictFullestHalf() {
      List<Map.Entry<Partition, RowBuffer>> fullestFirst = new ArrayList<>(buffers.entrySet());
      fullestFirst.sort(Comparator.comparingLong(entry -> -entry.getValue().retainedBytes()));
      long held = bufferedBytes;
      for (int i = 0; bufferedBytes > held / 2; i++) {
        RowBuffer buffer = fullestFirst.get(i).getValue();
        // Spilling gains nothing for a buffer that is about as large as memory allows.
        boolean small =
            buffer.size() < RowGroupEncoder.ROWS / 2 && buffer.retainedBytes() < held / 4;
        evict(fullestFirst.get(i).getKey(), small);
      }
      largestBuffer = buffers.values().stream().mapToLong(RowBuffer::retainedBytes).max().orElse(0);
    }

    private void evict(Partition partition, boolean spills) {
      RowBuffer buffer = requireNonNull(buffers.remove(partition));
      flush(partition, buffer, spills);
      bufferedBytes -= buffer.retainedBytes();
    }

    /** Once a partition has spilled, its later rows spill too, to keep them in sort order. */
    private void flush(Partition partition, RowBuffer buffer, boolean spills) {
      Cancellation.current().check();
      if (spills || spilled.has(partition)) {
        buffer.forEachSlice(rows -> spilled.add(partition, rows));
      } else {
        files.append(partition, encode(buffer));
      }
      buffer.clear();
    }

    /** Rows whose order matters have one writer, which borrows threads if memory is plentiful. */
    private EncodedRowGroup encode(RowBuffer buffer) {
      boolean borrows =
          activeWriters.get() == 1
              && buffer.size() >= RowGroupEncoder.ROWS / 8
              && buffer.retainedBytes() < (memory.limit() - memory.used()) / 8;
      return encoder.encode(buffer.rows(), borrows ? encoders : Parallelism.NONE);
    }

    private void spillAll() {
      List.copyOf(buffers.keySet()).forEach(partition -> evict(partition, true));
    }

    /**
     * Writes the spilled partitions one at a time. Call it with all buffers empty, to free memory.
     */
    private void writeSpilled() {
      for (SpilledPartitions.Blocks blocks = spilled.take();
          blocks != null;
          blocks = spilled.take()) {
        RowBuffer buffer = null;
        for (StoredBatch block : blocks.batches()) {
          Cancellation.current().check();
          Batch rows = block.load();
          if (buffer != null && !hasRoom(buffer, rows)) {
            files.append(blocks.partition(), encode(buffer));
            buffer = null;
          }
          buffer = buffer == null ? new RowBuffer(rows) : buffer;
          buffer.add(rows, Vectors.allRows(rows.size()), rows.size());
          bufferedBytes = buffer.retainedBytes();
          largestBuffer = bufferedBytes;
        }
        files.append(blocks.partition(), encode(requireNonNull(buffer)));
        files.complete(blocks.partition());
        bufferedBytes = 0;
        largestBuffer = 0;
      }
    }

    private boolean hasRoom(RowBuffer buffer, Batch more) {
      return buffer.size() + more.size() <= RowGroupEncoder.ROWS
          && buffer.retainedBytes() <= options.groupBytes()
          && fits();
    }

    @Override
    public void settle() {
      if (!spilled.isEmpty()) {
        spillAll();
      }
    }

    @Override
    public void finish() {
      settle();
      List.copyOf(buffers.keySet()).forEach(partition -> evict(partition, false));
      writeSpilled();
    }

    @Override
    public void close() {
      activeWriters.decrementAndGet();
      encoder.close();
      reservation.close();
    }
  }
}
