package dev.anabranch.engine.operator;

import dev.anabranch.engine.hash.Buckets;
import dev.anabranch.engine.hash.Hashing;
import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import dev.anabranch.storage.spill.SpillFile;
import dev.anabranch.storage.spill.StoredBatch;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Hash partitioning on disk, by the first columns, so that each partition fits in memory. */
public final class Partitions implements AutoCloseable {
  /** The deepest repartitioning. Rows still together by then almost surely have one key. */
  public static final int MAX_LEVELS = 5;

  private static final int MIN_COUNT = 4;
  private static final int MAX_COUNT = 64;

  /** With little memory, use fewer partitions, so that each write is at least this large. */
  private static final int MIN_BLOCK_BYTES = 16 << 10;

  private final OperatorContext context;
  private final List<DataType> types;
  private final int[] keys;
  private final int level;
  private final int count;
  private final SpillFile file;
  private final Queue<Writer> writers = new ConcurrentLinkedQueue<>();

  /** Each {@code level} hashes differently, so repartitioning spreads one partition's rows. */
  public Partitions(OperatorContext context, List<DataType> types, int keyCount, int level) {
    this.context = context;
    this.types = types;
    this.keys = Batches.range(0, keyCount);
    this.level = level;
    long blocks = context.spill().forced() ? 0 : context.workingBytes() / 2 / MIN_BLOCK_BYTES;
    this.count =
        keyCount == 0
            ? 1
            : (int) Long.highestOneBit(Math.max(MIN_COUNT, Math.min(MAX_COUNT, blocks)));
    this.file = context.spill().newFile(types);
  }

  public int count() {
    return count;
  }

  public Sink newSink() {
    Writer writer = new Writer();
    writers.add(writer);
    return writer;
  }

  /** Reads the flow to its end. */
  public void fill(Flow flow) {
    Drain.into(flow, context, this::newSink);
    finish();
  }

  /** Writes out what the sinks still hold. */
  public void finish() {
    writers.forEach(Writer::flushAll);
  }

  public StoredRows get(int partition) {
    return new StoredRows(
        types, writers.stream().flatMap(writer -> writer.written.get(partition).stream()).toList());
  }

  @Override
  public void close() {
    file.close();
  }

  private final class Writer implements Sink {
    final List<Vector[]> staged = new ArrayList<>();
    final List<List<StoredBatch>> written = new ArrayList<>();
    final int[] stagedRows = new int[count];

    final Reservation reservation = context.memory().reservation("rows on their way to disk");
    final long stagedBytes = context.workingBytes() / 2 / count;
    int[] hashes = {};

    Writer() {
      for (int partition = 0; partition < count; partition++) {
        staged.add(Batches.newVectors(types));
        written.add(new ArrayList<>());
      }
    }

    @Override
    public void accept(Batch batch, long morsel) {
      hashes = Batches.room(hashes, batch.size());
      Hashing.hash(Batches.pick(batch.columns(), keys), batch.size(), hashes);
      Buckets buckets = Buckets.ofHashes(hashes, batch.size(), count, level);
      long bytes = 0;
      for (int partition = 0; partition < count; partition++) {
        int[] rows = buckets.get(partition);
        if (stagedRows[partition] + rows.length > context.batchRows()
            || Batches.retainedBytes(staged.get(partition)) > stagedBytes) {
          flush(partition);
        }
        Batches.append(batch.columns(), rows, rows.length, staged.get(partition));
        stagedRows[partition] += rows.length;
        bytes += Batches.retainedBytes(staged.get(partition));
      }
      if (!context.tryReserveWorking(reservation, bytes)) {
        flushAll();
      }
    }

    void flushAll() {
      for (int partition = 0; partition < count; partition++) {
        flush(partition);
        staged.set(partition, Batches.newVectors(types));
      }
      reservation.close();
    }

    void flush(int partition) {
      if (stagedRows[partition] > 0) {
        Vector[] columns = staged.get(partition);
        written.get(partition).add(context.spill(file, new Batch(columns, stagedRows[partition])));
        stagedRows[partition] = 0;
        if (Batches.retainedBytes(columns) > stagedBytes) {
          staged.set(partition, Batches.newVectors(types));
        } else {
          Batches.clear(columns);
        }
      }
    }
  }
}
