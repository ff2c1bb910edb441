package dev.anabranch.storage.arrow;

import dev.anabranch.storage.arrow.array.ArrowRecord;
import dev.anabranch.storage.arrow.array.RecordStream;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Joins small batches into record batches of a size that suits a file. It leaves them open. */
public final class GatheredRecords implements RecordStream {
  /** As pyarrow writes Feather. */
  private static final int ROWS = 1 << 16;

  private static final long MAX_BYTES = 16 << 20;

  private final BatchStream batches;
  private final List<Field> fields;
  private final long maxBytes;
  private final MemoryBudget.Reservation reserved;
  private boolean ended;

  public GatheredRecords(BatchStream batches, List<Field> fields, MemoryBudget memory) {
    this.batches = batches;
    this.fields = fields;
    this.maxBytes = Math.min(MAX_BYTES, memory.limit() / 8);
    this.reserved = memory.reservation("writing an Arrow file");
  }

  @Override
  public @Nullable ArrowRecord next() {
    Vector[] columns =
        fields.stream().map(field -> new Vector(field.type())).toArray(Vector[]::new);
    Batch gathered = new Batch(columns, 0);
    while (!ended && gathered.size() < ROWS && gathered.retainedBytes() <= maxBytes) {
      Batch batch = batches.next();
      ended = batch == null;
      if (batch != null) {
        for (int i = 0; i < columns.length; i++) {
          Vectors.append(
              batch.column(i).flat(), Vectors.allRows(batch.size()), batch.size(), columns[i]);
        }
        gathered = new Batch(columns, gathered.size() + batch.size());
        reserved.resize(gathered.retainedBytes());
      }
    }
    return gathered.size() == 0 ? null : ArrowRecord.copyOf(gathered);
  }

  @Override
  public void close() {
    reserved.close();
  }
}
