package dev.anabranch.database.result;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.memory.MemoryBudget.Need;
import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import dev.anabranch.storage.spill.SpillFile;
import dev.anabranch.storage.spill.SpillSpace;
import dev.anabranch.storage.spill.StoredBatch;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A result's rows, kept to be read in any order: in memory while the budget has room, and otherwise
 * on disk. They outlive their statement, so they take only the share that others can do without.
 */
public final class KeptRows implements AutoCloseable {
  /** What a vector's objects take beside its values. */
  private static final int BYTES_PER_VECTOR = 160;

  /** A flat batch, and the index of its first row among all rows. */
  public record Page(long start, Batch rows) {
    public boolean holds(long row) {
      return row >= start && row < start + rows.size();
    }
  }

  private final Reservation reservation;
  private final boolean alwaysSpills;
  private final SpillFile file;
  private final NavigableMap<Long, StoredBatch> byStart = new TreeMap<>();
  private long size;
  private boolean closed;

  public KeptRows(List<DataType> types, MemoryBudget memory, SpillSpace space) {
    this.reservation = memory.reservation("the rows of a kept result");
    this.alwaysSpills = space.forced();
    this.file = space.newFile(types);
  }

  /** For rows that are on the heap already. It never spills. */
  public static KeptRows unbounded(List<DataType> types) {
    return new KeptRows(types, MemoryBudget.unlimited(), new SpillSpace(Path.of(""), false));
  }

  public synchronized long size() {
    return size;
  }

  public synchronized void add(Batch batch) {
    checkOpen();
    StoredBatch copy = StoredBatch.inMemory(copyOf(batch));
    long bytes = copy.bytes() + (batch.columns().length + 1L) * BYTES_PER_VECTOR;
    boolean fits =
        !alwaysSpills && reservation.tryResize(reservation.bytes() + bytes, Need.OPTIONAL);
    byStart.put(size, fits ? copy : file.write(copy.load()));
    size += batch.size();
  }

  /**
   * A batch that a row limit has cut is shorter than its vectors, which a spill file cannot hold.
   */
  private static Batch copyOf(Batch batch) {
    Vector[] columns = new Vector[batch.columns().length];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = new Vector(batch.column(i).type());
      Vectors.append(
          batch.column(i).flat(), Vectors.allRows(batch.size()), batch.size(), columns[i]);
    }
    return new Batch(columns, batch.size());
  }

  /** The page of a row, whose index must be from 0 and below {@link #size}. */
  public synchronized Page pageOf(long row) {
    checkOpen();
    Map.Entry<Long, StoredBatch> entry = requireNonNull(byStart.floorEntry(row));
    return new Page(entry.getKey(), entry.getValue().load());
  }

  /** Reads the stream to its end, and returns one of the same rows, whose close closes this. */
  public BatchStream drain(BatchStream rows) {
    try (rows) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        add(batch);
      }
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
    return new BatchStream() {
      private long read;

      @Override
      public @Nullable Batch next() {
        Batch batch = read < size() ? pageOf(read).rows() : null;
        read += batch == null ? 0 : batch.size();
        return batch;
      }

      @Override
      public void close() {
        KeptRows.this.close();
      }
    };
  }

  private void checkOpen() {
    if (closed) {
      throw SqlState.OBJECT_CLOSED.error("The result set is closed.");
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    byStart.clear();
    reservation.close();
    file.close();
  }
}
