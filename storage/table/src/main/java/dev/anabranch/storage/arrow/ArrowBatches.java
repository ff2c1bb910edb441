package dev.anabranch.storage.arrow;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Vectors;
import java.io.IOException;
import java.util.List;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** A stream of batches as Arrow's. Closing it closes the stream and frees its own allocator. */
public final class ArrowBatches extends ArrowReader {
  private final List<Field> fields;
  private final BatchStream batches;
  private boolean closed;

  public ArrowBatches(List<Field> fields, BatchStream batches) {
    super(new RootAllocator());
    this.fields = List.copyOf(fields);
    this.batches = batches;
  }

  @Override
  protected Schema readSchema() {
    return new Schema(
        fields.stream().map(field -> ArrowTypes.field(field.name(), field.type())).toList());
  }

  @Override
  public boolean loadNextBatch() throws IOException {
    if (closed) {
      throw new IOException("The Arrow reader is closed.");
    }
    VectorSchemaRoot root = getVectorSchemaRoot();
    // New buffers, since the application may have taken over those of the batch before.
    root.allocateNew();
    Batch batch = next();
    for (int column = 0; column < fields.size() && batch != null; column++) {
      ArrowValues.copy(
          batch.column(column).flat(),
          Vectors.allRows(batch.size()),
          batch.size(),
          root.getVector(column));
    }
    root.setRowCount(batch == null ? 0 : batch.size());
    return batch != null;
  }

  private @Nullable Batch next() throws IOException {
    try {
      return batches.next();
    } catch (AnabranchException e) {
      throw new IOException(e.getMessage() + " (SQLSTATE " + e.state().code() + ")", e);
    }
  }

  /** Always 0: nothing is deserialized. */
  @Override
  public long bytesRead() {
    return 0;
  }

  @Override
  protected void closeReadSource() {
    if (!closed) {
      closed = true;
      batches.close();
      allocator.close();
    }
  }
}
