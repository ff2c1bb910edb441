package dev.anabranch.storage.arrow.ipc;

import dev.anabranch.storage.arrow.ArrowErrors;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.vector.BatchStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.util.DictionaryUtility;
import org.jspecify.annotations.Nullable;

/** Reads an application's {@code ArrowReader}, by copying each batch's buffers to the heap. */
public final class ReaderRows extends ImportedRows {
  private final ArrowReader reader;
  private final int batchRows;

  public ReaderRows(ArrowReader reader, String source, int batchRows, MemoryBudget memory) {
    super(new ArrayImport(source, fieldsOf(reader, source), memory), memory);
    this.reader = reader;
    this.batchRows = batchRows;
  }

  private static List<Field> fieldsOf(ArrowReader reader, String source) {
    try {
      return reader.getVectorSchemaRoot().getSchema().getFields().stream()
          .map(field -> DictionaryUtility.toMessageFormat(field, reader, new HashSet<>()))
          .toList();
    } catch (IOException | RuntimeException e) {
      throw unreadable(source, e);
    }
  }

  private static AnabranchException unreadable(String source, Exception cause) {
    return SqlState.IO_ERROR.error(cause, "Cannot read %s: %s", source, cause);
  }

  @Override
  @Nullable BatchStream nextRecord() {
    try {
      if (!reader.loadNextBatch()) {
        return null;
      }
      VectorSchemaRoot root = reader.getVectorSchemaRoot();
      return ArrowErrors.guarded(arrays.source(), () -> rowsOf(root));
    } catch (AnabranchException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw unreadable(arrays.source(), e);
    }
  }

  private BatchStream rowsOf(VectorSchemaRoot root) {
    reserved.resize(0);
    Set<Integer> all = allColumns();
    // A reader does not tell when it has replaced or extended a dictionary.
    for (long id : arrays.dictionariesOf(all)) {
      arrays.setDictionary(
          id, copy(arrays.dictionaryField(id), reader.lookup(id).getVector()), false);
    }
    Map<Integer, ImportedArray> columns = new TreeMap<>();
    all.forEach(
        column -> columns.put(column, copy(arrays.fields().get(column), root.getVector(column))));
    return arrays.rows(columns, root.getRowCount(), batchRows);
  }

  private ImportedArray copy(Field field, FieldVector vector) {
    List<ByteBuffer> buffers = new ArrayList<>();
    for (ArrowBuf buffer : vector.getFieldBuffers()) {
      byte[] bytes = new byte[BatchBody.reserve(buffer.writerIndex(), reserved, arrays.source())];
      buffer.getBytes(0, bytes);
      buffers.add(IpcMessage.littleEndian(bytes));
    }
    List<ImportedArray> children = new ArrayList<>();
    for (Field child : field.getDictionary() == null ? field.getChildren() : List.<Field>of()) {
      children.add(copy(child, vector.getChildrenFromFields().get(children.size())));
    }
    return new ImportedArray(
        field, vector.getValueCount(), vector.getNullCount(), buffers, children);
  }
}
