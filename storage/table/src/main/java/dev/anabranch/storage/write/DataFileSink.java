package dev.anabranch.storage.write;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.parquet.write.ParquetSchema;
import dev.anabranch.storage.parquet.write.RowGroupEncoder;
import dev.anabranch.storage.source.RowSink;
import dev.anabranch.storage.vector.Batch;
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
 * <p>Each thread gathers a row group for every partition it meets. When memory runs short, the
 * fullest ones are written early, so any number of partitions fits any limit.
 */
public final class DataFileSink implements RowSink {
  /** Bounds a row group of wide rows. */
  private static final long MAX_BUFFER_BYTES = 128L << 20;

  private final String name;
  private final Table table;
  private final MemoryBudget memory;
  private final ParquetSchema schema;
  private final NewFiles newFiles;
  private final PartitionFiles files;
  private final AtomicInteger activeWriters = new AtomicInteger();

  /**
   * @param order what the files will claim; any order needs its rows sorted, through one writer
   */
  public DataFileSink(String name, Table table, SortOrder order, MemoryBudget memory) {
    this.name = name;
    this.table = table;
    this.memory = memory;
    this.schema = new ParquetSchema(table.schema());
    this.newFiles = new NewFiles(table);
    this.files = new PartitionFiles(table, newFiles, schema, order, memory);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public RowSink.Writer newWriter() {
    return new BufferingWriter();
  }

  /** Ends the files, once every writer has finished. */
  public List<DataFile> finish() {
    return files.finish();
  }

  /** Deletes all that was written. Never call it once a commit may name the files. */
  public void discard() {
    files.release();
    newFiles.discard();
  }

  private final class BufferingWriter implements RowSink.Writer {
    private final Partitioner partitioner = new Partitioner(table.schema(), table.spec());
    private final RowGroupEncoder encoder = new RowGroupEncoder(schema);
    private final Map<Partition, RowBuffer> buffers = new LinkedHashMap<>();
    private final MemoryBudget.Reservation reservation = memory.reservation("writing " + name);
    private long bufferedBytes;

    BufferingWriter() {
      activeWriters.incrementAndGet();
    }

    @Override
    public void write(Batch batch) {
      if (batch.size() == 0) {
        return;
      }
      partitioner.split(batch, (partition, rows, count) -> add(partition, batch, rows, count));
      // Half the limit stays free for the query that feeds the writers.
      long share = memory.limit() / 2 / activeWriters.get();
      while (!buffers.isEmpty()
          && (bufferedBytes > share
              || !reservation.tryResize(bufferedBytes + encoder.retainedBytes()))) {
        evictFullestHalf();
      }
    }

    private void add(Partition partition, Batch batch, int[] rows, int count) {
      RowBuffer buffer = buffers.computeIfAbsent(partition, unused -> new RowBuffer(batch));
      if (buffer.size() + count > RowGroupEncoder.ROWS) {
        flush(partition, buffer);
      }
      bufferedBytes += buffer.add(batch, rows, count);
      if (buffer.retainedBytes() > MAX_BUFFER_BYTES) {
        evict(partition);
      }
    }

    private void evictFullestHalf() {
      List<Map.Entry<Partition, RowBuffer>> fullestFirst = new ArrayList<>(buffers.entrySet());
      fullestFirst.sort(Comparator.comparingLong(entry -> -entry.getValue().retainedBytes()));
      long goal = bufferedBytes / 2;
      for (int i = 0; bufferedBytes > goal; i++) {
        evict(fullestFirst.get(i).getKey());
      }
    }

    private void evict(Partition partition) {
      RowBuffer buffer = requireNonNull(buffers.remove(partition));
      flush(partition, buffer);
      bufferedBytes -= buffer.retainedBytes();
    }

    private void flush(Partition partition, RowBuffer buffer) {
      files.append(partition, encoder.encode(buffer.rows()));
      buffer.clear();
    }

    @Override
    public void finish() {
      List.copyOf(buffers.keySet()).forEach(this::evict);
    }

    @Override
    public void close() {
      activeWriters.decrementAndGet();
      encoder.close();
      reservation.close();
    }
  }
}
