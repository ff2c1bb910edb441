package dev.anabranch.engine.operator;

import dev.anabranch.engine.hash.GroupTable;
import dev.anabranch.engine.hash.Hashing;
import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import dev.anabranch.storage.spill.StoredBatch;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * Radix partitioning in memory, for one thread: sorts each chunk of rows by a hash of their keys,
 * so that later work on one cluster at a time stays in the processor's cache. Rows of one key keep
 * their order.
 */
public final class HashClusters implements AutoCloseable {
  /** Cluster i lies within partition {@code i % n} of n {@link Partitions} at level 0. */
  public static final int COUNT = 256;

  private static final int CHUNK_ROWS = 1 << 16;
  private static final int CHUNK_BYTES = 8 << 20;

  /** Text is copied into its new order, unless most of it is shared. */
  private static final double SHARED_TEXT = 0.5;

  private final List<DataType> types;
  private final int[] keys;
  private final OperatorContext context;
  private final Reservation reservation;
  private final List<Chunk> chunks = new ArrayList<>();
  private final GroupTable sample = new GroupTable(List.of(DataType.INT));
  private Vector[] staged;
  private byte[] clusterOf = {};
  private int[] hashes = {};
  private int[] order = {};
  private int stagedRows;
  private long rows;
  private long chunkBytes;

  /** Cluster i is the rows from {@code starts[i]} to {@code starts[i + 1]}. */
  private record Chunk(Vector[] columns, int[] starts, long bytesPerRow) {}

  private record Slice(Chunk chunk, int from, @Override int rows) implements StoredBatch {
    @Override
    public long bytes() {
      return rows * chunk.bytesPerRow();
    }

    @Override
    public Batch load() {
      Vector[] columns = new Vector[chunk.columns().length];
      for (int i = 0; i < columns.length; i++) {
        columns[i] = new Vector(chunk.columns()[i].type());
        Vectors.slice(chunk.columns()[i], from, rows, columns[i]);
      }
      return new Batch(columns, rows);
    }
  }

  public HashClusters(List<DataType> types, int[] keys, String purpose, OperatorContext context) {
    this.types = types;
    this.keys = keys;
    this.context = context;
    this.reservation = context.memory().reservation(purpose);
    this.staged = Batches.newVectors(types);
  }

  /**
   * Keeps the rows. False means that memory is short, and they must be {@linkplain #drain drained}.
   */
  public boolean add(Batch batch) {
    int count = batch.size();
    hashes = Batches.room(hashes, count);
    Hashing.hash(Batches.pick(batch.columns(), keys), count, hashes);
    if (clusterOf.length < stagedRows + count) {
      clusterOf = Arrays.copyOf(clusterOf, 2 * (stagedRows + count));
    }
    for (int row = 0; row < count; row++) {
      clusterOf[stagedRows + row] = (byte) Hashing.partition(hashes[row], COUNT, 0);
    }
    sample(count);
    for (int column = 0; column < staged.length; column++) {
      Vectors.appendLoosely(batch.column(column), count, staged[column]);
    }
    stagedRows += count;
    rows += count;
    long stagedBytes = Batches.retainedBytes(staged);
    if (stagedRows + count > CHUNK_ROWS || stagedText() > CHUNK_BYTES) {
      sealChunk();
    }
    // The staged rows' arrays may double, and sealing copies them.
    return context.tryReserveSpillable(reservation, chunkBytes + 3 * stagedBytes);
  }

  private long stagedText() {
    long bytes = 0;
    for (Vector column : staged) {
      bytes += column.type().kind().isNested() ? column.retainedBytes() / 4 : column.usedBytes();
    }
    return bytes;
  }

  private void sample(int count) {
    int found = 0;
    for (int row = 0; row < count; row++) {
      hashes[found] = hashes[row];
      found += clusterOf[stagedRows + row] == 0 ? 1 : 0;
    }
    Vector values = new Vector(DataType.INT);
    values.reset(found);
    for (int i = 0; i < found; i++) {
      values.longs()[i] = hashes[i];
    }
    sample.assign(new Vector[] {values}, found, hashes);
  }

  public long rows() {
    return rows;
  }

  /** An estimate, from the keys of one cluster. */
  public long distinctKeys() {
    return (long) COUNT * sample.size();
  }

  private void sealChunk() {
    int[] starts = new int[COUNT + 1];
    for (int row = 0; row < stagedRows; row++) {
      starts[(clusterOf[row] & 0xFF) + 1]++;
    }
    for (int cluster = 0; cluster < COUNT; cluster++) {
      starts[cluster + 1] += starts[cluster];
    }
    int[] next = starts.clone();
    order = Batches.room(order, stagedRows);
    for (int row = 0; row < stagedRows; row++) {
      order[next[clusterOf[row] & 0xFF]++] = row;
    }
    Vector[] sorted = Batches.newVectors(types);
    for (int column = 0; column < sorted.length; column++) {
      sorted[column].reset(stagedRows);
      Vectors.copyLoosely(staged[column], order, stagedRows, sorted[column], 0, SHARED_TEXT);
    }
    long bytes = Batches.retainedBytes(sorted);
    chunks.add(new Chunk(sorted, starts, bytes / stagedRows + 1));
    chunkBytes += bytes;
    Batches.clear(staged);
    stagedRows = 0;
  }

  /** Call it after the last row, and before {@link #of}. */
  public void finish() {
    if (stagedRows > 0) {
      sealChunk();
    }
    staged = Batches.newVectors(types);
    reservation.resize(chunkBytes);
  }

  /** All threads' rows of one cluster. */
  public static StoredRows of(List<HashClusters> threads, int cluster) {
    List<StoredBatch> slices = new ArrayList<>();
    for (HashClusters thread : threads) {
      thread.chunks.forEach(
          chunk ->
              thread.addSlices(
                  chunk, chunk.starts()[cluster], chunk.starts()[cluster + 1], slices));
    }
    return new StoredRows(threads.get(0).types, slices);
  }

  private void addSlices(Chunk chunk, int start, int end, List<StoredBatch> slices) {
    for (int from = start; from < end; from += context.batchRows()) {
      slices.add(new Slice(chunk, from, Math.min(context.batchRows(), end - from)));
    }
  }

  /** Hands all rows over, and frees each chunk as it goes. This is then closed. */
  public void drain(Consumer<Batch> reader) {
    chunks.add(new Chunk(staged, new int[] {stagedRows}, 0));
    for (int i = 0; i < chunks.size(); i++) {
      Chunk chunk = chunks.set(i, chunks.get(chunks.size() - 1));
      List<StoredBatch> slices = new ArrayList<>();
      addSlices(chunk, 0, chunk.starts()[chunk.starts().length - 1], slices);
      reservation.resize(Math.max(0, reservation.bytes() - Batches.retainedBytes(chunk.columns())));
      for (StoredBatch slice : slices) {
        context.check();
        reader.accept(slice.load());
      }
    }
    close();
  }

  @Override
  public void close() {
    chunks.clear();
    staged = Batches.newVectors(types);
    stagedRows = 0;
    reservation.close();
  }
}
