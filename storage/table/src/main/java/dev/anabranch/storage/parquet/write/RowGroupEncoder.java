package dev.anabranch.storage.parquet.write;

import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Encodes row groups in memory, apart from any file, so that many threads can feed one file. An
 * encoder is for one thread, and holds one row group at a time.
 */
public final class RowGroupEncoder implements AutoCloseable {
  /** The usual length of a row group. */
  public static final int ROWS = 128 * 1024;

  /** The most that a page usually holds before it is compressed. */
  public static final int PAGE_BYTES = 1 << 20;

  /** The same where rows are fetched one by one, each at the price of decoding its page. */
  public static final int SMALL_PAGE_BYTES = 64 << 10;

  private final WriteSchema schema;
  private final ByteSink bytes = new ByteSink();
  private final ChunkEncoder chunkEncoder;
  private List<EncodedChunk> chunks = List.of();

  public RowGroupEncoder(WriteSchema schema) {
    this(schema, PAGE_BYTES);
  }

  public RowGroupEncoder(WriteSchema schema, int pageBytes) {
    this.chunkEncoder = new ChunkEncoder(bytes, pageBytes);
    this.schema = schema;
  }

  /** Encodes a batch of any length but zero, with a column for each of the schema's. */
  public EncodedRowGroup encode(Batch batch) {
    bytes.truncate(0);
    chunks = new ArrayList<>();
    int rows = batch.size();
    for (int column = 0; column < schema.columns().size(); column++) {
      encode(schema.columns().get(column), batch.column(column).flat(), FieldLevels.ofRows(rows));
    }
    return new EncodedRowGroup(bytes.array(), bytes.size(), chunks, rows);
  }

  private void encode(NestedField field, Vector vector, FieldLevels parent) {
    FieldLevels levels = parent.enter(field, vector);
    if (field.type().isNestedType()) {
      FieldLevels inner = field.type().isStructType() ? levels : levels.expand(vector);
      List<NestedField> children = field.type().asNestedType().fields();
      for (int child = 0; child < children.size(); child++) {
        encode(children.get(child), vector.child(child), inner);
      }
      return;
    }
    LeafColumn column = schema.leaves().get(chunks.size());
    int[] valueRows = levels.rows();
    ColumnValues values =
        valueRows == null
            ? ColumnValues.of(column, vector, levels.values())
            : ColumnValues.of(column, vector, vector.size()).pick(valueRows, levels.values());
    chunks.add(chunkEncoder.encode(column, levels, values));
  }

  public long retainedBytes() {
    return bytes.array().length + chunkEncoder.retainedBytes();
  }

  @Override
  public void close() {
    chunkEncoder.close();
  }
}
