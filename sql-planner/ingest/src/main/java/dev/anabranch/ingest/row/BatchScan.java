package dev.anabranch.ingest.row;

import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The reader of a scan whose morsels arrive as whole batches, with every field in them. */
public final class BatchScan implements Scan.Reader {
  private final ScanRequest request;
  private final IntFunction<BatchStream> morsels;
  private final MemoryBudget.Reservation reserved;
  private final @Nullable Vector[] selected;
  private BatchStream batches = () -> null;
  private @Nullable Batch batch;

  public BatchScan(ScanRequest request, IntFunction<BatchStream> morsels) {
    this.request = request;
    this.morsels = morsels;
    this.reserved = request.memory().reservation("the rows that are being loaded");
    this.selected = new Vector[request.fields().size()];
  }

  /** A scan whose morsels share nothing that must be closed. */
  public static Scan of(ScanRequest request, int morselCount, IntFunction<BatchStream> morsels) {
    return new Scan() {
      @Override
      public int morselCount() {
        return morselCount;
      }

      @Override
      public Reader newReader() {
        return new BatchScan(request, morsels);
      }
    };
  }

  @Override
  public void open(int morsel) {
    batches.close();
    batches = () -> null;
    batches = morsels.apply(morsel);
  }

  @Override
  public int advance() {
    request.cancellation().check();
    batch = batches.next();
    if (batch == null) {
      return 0;
    }
    reserved.resize(batch.retainedBytes());
    return batch.size();
  }

  @Override
  public Vector read(int column, int[] rows, int count) {
    Vector all = Objects.requireNonNull(batch).column(request.fields().get(column));
    if (count == all.size()) {
      return all;
    }
    Vector some = Objects.requireNonNullElseGet(selected[column], () -> new Vector(all.type()));
    selected[column] = some;
    Vectors.gather(all, rows, count, some);
    return some;
  }

  @Override
  public void close() {
    try (reserved) {
      batches.close();
    }
  }
}
