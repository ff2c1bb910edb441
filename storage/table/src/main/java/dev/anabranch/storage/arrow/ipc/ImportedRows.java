package dev.anabranch.storage.arrow.ipc;

import static java.util.stream.Collectors.toSet;

import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of Arrow data from outside, to be read once. */
public abstract class ImportedRows implements BatchStream {
  final ArrayImport arrays;

  /** For the record batch that is being read. */
  final MemoryBudget.Reservation reserved;

  private BatchStream current = () -> null;
  private boolean ended;

  ImportedRows(ArrayImport arrays, MemoryBudget memory) {
    this.arrays = arrays;
    this.reserved = memory.reservation("a record batch of Arrow data");
  }

  /** The rows of the next record batch; null at the end. */
  abstract @Nullable BatchStream nextRecord();

  public final List<Field> fields() {
    return arrays.columns();
  }

  final Set<Integer> allColumns() {
    return IntStream.range(0, fields().size()).boxed().collect(toSet());
  }

  @Override
  public final @Nullable Batch next() {
    Batch batch = current.next();
    while (batch == null && !ended) {
      // The batch before must be garbage by the time that the next is read.
      current = () -> null;
      BatchStream rows = nextRecord();
      ended = rows == null;
      current = rows == null ? current : rows;
      batch = current.next();
    }
    return batch;
  }

  /** Leaves the source open. */
  @Override
  public final void close() {
    reserved.close();
    arrays.close();
  }
}
