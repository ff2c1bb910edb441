package dev.anabranch.engine.operator;

import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import dev.anabranch.storage.spill.StoredBatch;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind.Layout;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Batches in memory or on disk, in order, which can be read any number of times. */
public record StoredRows(List<DataType> types, List<StoredBatch> batches) {
  private static final int MORSEL_ROWS = 16_384;
  private static final int PARALLEL_COPY_ROWS = 32_768;
  private static final long MAX_CONCATENATED_ROWS = 1 << 29;
  private static final long MAX_CONCATENATED_BYTES = 2_000_000_000L;

  public long rows() {
    long rows = 0;
    for (StoredBatch batch : batches) {
      rows += batch.rows();
    }
    return rows;
  }

  public long bytes() {
    long bytes = 0;
    for (StoredBatch batch : batches) {
      bytes += batch.bytes();
    }
    return bytes;
  }

  /** The batches in runs, each cut where their summed weights reach {@code enough}. */
  public List<StoredRows> split(ToLongFunction<StoredBatch> weight, long enough) {
    List<StoredRows> runs = new ArrayList<>();
    int start = 0;
    long total = 0;
    for (int end = 1; end <= batches.size(); end++) {
      total += weight.applyAsLong(batches.get(end - 1));
      if (total >= enough || end == batches.size()) {
        runs.add(new StoredRows(types, batches.subList(start, end)));
        start = end;
        total = 0;
      }
    }
    return runs;
  }

  public Source source() {
    List<StoredRows> morsels = split(StoredBatch::rows, MORSEL_ROWS);
    return Source.of(morsels.size(), morsel -> morsels.get(morsel).stream());
  }

  public BatchStream stream() {
    Iterator<StoredBatch> remaining = batches.iterator();
    return () -> remaining.hasNext() ? remaining.next().load() : null;
  }

  /** The peak memory to {@link #concat} the rows, plus the caller's extra for each row. */
  public long bytesToLoad(int extraBytesPerRow) {
    return bytesToLoad(bytes(), rows(), extraBytesPerRow);
  }

  private static long bytesToLoad(long bytes, long rows, int extraBytesPerRow) {
    return bytes + Math.max(bytes, rows * extraBytesPerRow);
  }

  /** Reserves {@link #bytesToLoad}, or answers false if the rows are too many for that. */
  public boolean tryReserve(
      Reservation reservation, int extraBytesPerRow, OperatorContext context) {
    return fitsArrays(bytes(), rows())
        && context.tryReserveWorking(reservation, bytesToLoad(extraBytesPerRow));
  }

  public boolean fitsArrays() {
    return fitsArrays(bytes(), rows());
  }

  static boolean fitsArrays(long bytes, long rows) {
    return bytes <= MAX_CONCATENATED_BYTES && rows <= MAX_CONCATENATED_ROWS;
  }

  /**
   * As many of the first batches as there is memory to load, and at least one.
   *
   * @param enough no batch is added once loading takes this many bytes
   */
  public StoredRows reserveFirst(
      Reservation reservation, int extraBytesPerRow, long enough, OperatorContext context) {
    long bytes = batches.get(0).bytes();
    long rows = batches.get(0).rows();
    reservation.resize(bytesToLoad(bytes, rows, extraBytesPerRow));
    int end = 1;
    for (; end < batches.size() && reservation.bytes() < enough; end++) {
      bytes += batches.get(end).bytes();
      rows += batches.get(end).rows();
      if (!fitsArrays(bytes, rows)
          || !context.tryReserveWorking(reservation, bytesToLoad(bytes, rows, extraBytesPerRow))) {
        break;
      }
    }
    return new StoredRows(types, batches.subList(0, end));
  }

  /** The batches that follow what {@link #reserveFirst} gave. */
  public StoredRows after(StoredRows first) {
    return new StoredRows(types, batches.subList(first.batches.size(), batches.size()));
  }

  /** All rows as one flat batch. */
  public Batch concat(OperatorContext context) {
    int rows = Math.toIntExact(rows());
    List<Batch> loaded = new ArrayList<>();
    for (StoredBatch batch : batches) {
      context.check();
      loaded.add(batch.load());
    }
    Vector[] columns = Batches.newVectors(types);
    IntConsumer copy = column -> concat(loaded, column, columns[column], rows, context);
    if (rows < PARALLEL_COPY_ROWS) {
      IntStream.range(0, columns.length).forEach(copy);
    } else {
      context.parallel(columns.length, copy);
    }
    return new Batch(columns, rows);
  }

  private static void concat(
      List<Batch> batches, int column, Vector all, int rows, OperatorContext context) {
    if (all.type().layout() == Layout.BYTES) {
      all.allocateBytes(
          batches.stream().mapToLong(b -> textBytes(b.column(column), b.size())).sum());
    }
    all.reset(rows);
    int offset = 0;
    for (Batch batch : batches) {
      context.check();
      Vectors.copyLoosely(
          batch.column(column), Vectors.allRows(batch.size()), batch.size(), all, offset, 1.5);
      offset += batch.size();
    }
  }

  private static long textBytes(Vector flat, int rows) {
    long borrowed = 0;
    for (int row = 0; flat.usedBytes() == 0 && row < rows; row++) {
      borrowed += flat.lengths()[row];
    }
    return flat.usedBytes() + borrowed;
  }
}
