package dev.anabranch.storage.arrow;

import dev.anabranch.storage.arrow.array.ArrowArray;
import dev.anabranch.storage.arrow.array.ArrowMemory;
import dev.anabranch.storage.arrow.array.ArrowRecord;
import dev.anabranch.storage.arrow.array.RecordStream;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.BatchStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.Schema;

/** Record batches as Arrow's vectors. Closing it closes the stream and frees its own allocator. */
public final class ArrowBatches extends ArrowReader {
  private final List<Field> fields;
  private final RecordStream records;
  private final boolean lends;
  private boolean closed;

  public ArrowBatches(List<Field> fields, BatchStream batches) {
    this(fields, RecordStream.of(batches), false);
  }

  /** With {@code lends}, the vectors may be the cache's own memory; otherwise that is copied. */
  public ArrowBatches(List<Field> fields, RecordStream records, boolean lends) {
    super(ArrowMemory.newAllocator());
    this.fields = List.copyOf(fields);
    this.records = records;
    this.lends = lends;
  }

  @Override
  protected Schema readSchema() {
    return ArrowTypes.schema(fields);
  }

  @Override
  public boolean loadNextBatch() throws IOException {
    if (closed) {
      throw new IOException("The Arrow reader is closed.");
    }
    VectorSchemaRoot root = getVectorSchemaRoot();
    // This lets go of the buffers of the batch before, which the application may have taken over.
    root.clear();
    try (ArrowRecord record = records.next()) {
      if (record == null) {
        return false;
      }
      for (int column = 0; column < fields.size(); column++) {
        load(record.columns().get(column), root.getVector(column), record.shared() && !lends);
      }
      root.setRowCount(record.rows());
      return true;
    } catch (AnabranchException e) {
      throw ArrowErrors.forApplication(e);
    }
  }

  private void load(ArrowArray array, FieldVector vector, boolean copy) {
    List<ArrowBuf> own = new ArrayList<>();
    try {
      for (ArrowBuf buffer : copy ? array.buffers() : List.<ArrowBuf>of()) {
        ArrowBuf twin = allocator.buffer(buffer.capacity());
        own.add(twin);
        twin.setBytes(0, buffer, 0, buffer.capacity());
      }
      vector.loadFieldBuffers(
          new ArrowFieldNode(array.length(), array.nullCount()), copy ? own : array.buffers());
    } finally {
      own.forEach(ArrowBuf::close);
    }
    for (int child = 0; child < array.children().size(); child++) {
      load(array.children().get(child), vector.getChildrenFromFields().get(child), copy);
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
      records.close();
      allocator.close();
    }
  }
}
