package dev.anabranch.engine.operator;

import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import dev.anabranch.storage.spill.SpillFile;
import dev.anabranch.storage.spill.StoredBatch;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Keeps a flow's rows in order: in memory while they fit, and otherwise on disk. */
public final class Spool implements AutoCloseable {
  private static final int BYTES_PER_COLUMN_OF_BATCH = 160;

  private final OperatorContext context;
  private final List<DataType> types;
  private final String purpose;
  private final int extraBytesPerRow;
  private final List<Lane> lanes = new ArrayList<>();
  private final SpillFile file;
  private final Reservation concatenated;
  private volatile boolean spilled;

  /** {@code extraBytesPerRow} also reserves what the caller will build over the rows. */
  public Spool(
      OperatorContext context, List<DataType> types, String purpose, int extraBytesPerRow) {
    this.context = context;
    this.types = types;
    this.purpose = purpose;
    this.extraBytesPerRow = extraBytesPerRow;
    this.file = context.spill().newFile(types);
    this.concatenated = context.memory().reservation(purpose);
  }

  /** Reads the flow to its end. */
  public Spool fill(Flow flow) {
    Drain.into(flow, context, this::newSink);
    return this;
  }

  public Sink newSink() {
    Lane lane = new Lane();
    lanes.add(lane);
    return lane;
  }

  public StoredRows rows() {
    List<Entry> entries = new ArrayList<>();
    for (Lane lane : lanes) {
      if (spilled) {
        lane.evict();
      }
      entries.addAll(lane.entries);
    }
    if (lanes.size() > 1) {
      entries.sort(Comparator.comparingLong(Entry::morsel));
    }
    List<StoredBatch> batches = new ArrayList<>(entries.size());
    for (Entry entry : entries) {
      batches.add(entry.batch());
    }
    return new StoredRows(types, batches);
  }

  /**
   * Replaces the batches by one long one, whose memory stays reserved until this is closed. Returns
   * null if that does not fit, and all {@link #rows} are then on disk.
   */
  public @Nullable Batch concat() {
    StoredRows all = rows();
    if (!(spilled ? canLoad(all) : canCopy(all))) {
      spilled = true;
      return null;
    }
    // A batch in memory is a flat copy of its own already.
    Batch whole =
        !spilled && all.batches().size() == 1 ? all.batches().get(0).load() : all.concat(context);
    lanes.forEach(lane -> lane.entries.clear());
    concatenated.resize(spilled ? all.bytes() + all.rows() * extraBytesPerRow : 0);
    return whole;
  }

  /** Spilled rows may fit now, since the operators that produced them have freed their memory. */
  private boolean canLoad(StoredRows all) {
    return !context.spill().forced()
        && all.tryReserve(concatenated, extraBytesPerRow, context.serial());
  }

  private boolean canCopy(StoredRows all) {
    if (all.batches().size() == 1) {
      return true;
    }
    long rows = all.rows();
    boolean fitsArrays =
        StoredRows.fitsArrays(all.bytes(), rows)
            || IntStream.range(0, types.size())
                .allMatch(column -> StoredRows.fitsArrays(bytes(all, column), rows));
    long more = all.bytesToLoad(extraBytesPerRow) - all.bytes() - rows * extraBytesPerRow;
    return fitsArrays
        && (concatenated.tryResize(more) || context.tryReserveWorking(concatenated, more));
  }

  private static long bytes(StoredRows all, int column) {
    return all.batches().stream().mapToLong(b -> b.load().column(column).retainedBytes()).sum();
  }

  @Override
  public void close() {
    lanes.forEach(lane -> lane.reservation.close());
    lanes.clear();
    concatenated.close();
    file.close();
  }

  private record Entry(long morsel, StoredBatch batch) {}

  private final class Lane implements Sink {
    final List<Entry> entries = new ArrayList<>();
    final Reservation reservation = context.memory().reservation(purpose);

    @Override
    public void accept(Batch batch, long morsel) {
      if (!spilled) {
        StoredBatch copy = StoredBatch.inMemory(Batches.looseCopy(batch));
        long bytes =
            copy.bytes()
                + (long) extraBytesPerRow * batch.size()
                + (types.size() + 1L) * BYTES_PER_COLUMN_OF_BATCH;
        if (context.tryReserveSpillable(reservation, reservation.bytes() + bytes)) {
          entries.add(new Entry(morsel, copy));
          return;
        }
        spilled = true;
      }
      evict();
      entries.add(new Entry(morsel, context.spill(file, batch)));
    }

    void evict() {
      if (reservation.bytes() > 0) {
        entries.replaceAll(e -> new Entry(e.morsel(), context.spill(file, e.batch().load())));
        reservation.close();
      }
    }
  }
}
