package dev.anabranch.engine.operator;

import dev.anabranch.engine.hash.Buckets;
import dev.anabranch.engine.hash.Hashing;
import dev.anabranch.engine.spill.SpillFile;
import dev.anabranch.engine.spill.StoredBatch;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Rows on disk, split by the hash of their first columns so that each part fits in memory. */
public final class Partitions implements AutoCloseable {
  private static final int COUNT = 64;
  private static final int COUNT_WHEN_FORCED = 4;

  private final OperatorContext context;
  private final List<DataType> types;
  private final int[] keys;
  private final int level;
  private final int count;
  private final SpillFile file;
  private final Queue<Writer> writers = new ConcurrentLinkedQueue<>();

  /** Rows that shared a partition at one {@code level} spread out at the next. */
  public Partitions(OperatorContext context, List<DataType> types, int keyCount, int level) {
    this.context = context;
    this.types = types;
    this.keys = Batches.range(0, keyCount);
    this.level = level;
    this.count = context.spill().forced() ? COUNT_WHEN_FORCED : COUNT;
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
    for (Writer writer : writers) {
      for (int partition = 0; partition < count; partition++) {
        writer.flush(partition);
      }
      writer.staged.clear();
    }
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

    /** All threads' staging stays within a part of the limit that no spillable structure takes. */
    final long stagedBytes = context.memory().limit() / 8 / context.threads() / count;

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
      for (int partition = 0; partition < count; partition++) {
        int[] rows = buckets.get(partition);
        if (stagedRows[partition] + rows.length > context.batchRows()
            || Batches.retainedBytes(staged.get(partition)) > stagedBytes) {
          flush(partition);
        }
        Batches.append(batch.columns(), rows, rows.length, staged.get(partition));
        stagedRows[partition] += rows.length;
      }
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
