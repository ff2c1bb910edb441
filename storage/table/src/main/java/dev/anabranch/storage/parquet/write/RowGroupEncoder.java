package dev.anabranch.storage.parquet.write;

import dev.anabranch.storage.resource.Parallelism;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Encodes row groups in memory, apart from any file, so that many threads can feed one file. An
 * encoder is for one thread, and holds one row group at a time.
 */
public final class RowGroupEncoder implements AutoCloseable {
  /** The usual length of a row group. */
  public static final int ROWS = 128 * 1024;

  private final WriteSchema schema;
  private final WriteOptions options;
  private final List<Lane> lanes = new ArrayList<>();
  private final ByteSink joined = new ByteSink();

  /** For each column, the index of its first leaf. */
  private final int[] firstLeaves;

  public RowGroupEncoder(WriteSchema schema) {
    this(schema, WriteOptions.DEFAULT);
  }

  public RowGroupEncoder(WriteSchema schema, WriteOptions options) {
    this.schema = schema;
    this.options = options;
    this.firstLeaves = new int[schema.columns().size()];
    for (int column = 1; column < firstLeaves.length; column++) {
      firstLeaves[column] = firstLeaves[column - 1] + leavesOf(schema.columns().get(column - 1));
    }
  }

  private static int leavesOf(NestedField field) {
    return field.type().isNestedType()
        ? field.type().asNestedType().fields().stream().mapToInt(RowGroupEncoder::leavesOf).sum()
        : 1;
  }

  /** Encodes a batch of any length but zero, with a column for each of the schema's. */
  public EncodedRowGroup encode(Batch batch) {
    return encode(batch, Parallelism.NONE);
  }

  /** The same bytes, with the columns shared out among threads. */
  public EncodedRowGroup encode(Batch batch, Parallelism parallelism) {
    int count = Math.max(1, Math.min(parallelism.threads(), firstLeaves.length));
    while (lanes.size() < count) {
      lanes.add(new Lane());
    }
    lanes.forEach(lane -> lane.bytes.truncate(0));
    Placed[] placed = new Placed[schema.leaves().size()];
    AtomicInteger next = new AtomicInteger();
    if (count == 1) {
      Lane only = lanes.get(0);
      only.encodeColumns(batch, next, placed);
      return new EncodedRowGroup(
          only.bytes.array(),
          only.bytes.size(),
          Stream.of(placed).map(Placed::chunk).toList(),
          batch.size());
    }
    parallelism.run(count, lane -> lanes.get(lane).encodeColumns(batch, next, placed));
    joined.truncate(0);
    List<EncodedChunk> chunks = new ArrayList<>();
    for (Placed each : placed) {
      chunks.add(each.chunk.movedTo(joined.size()));
      joined.write(each.bytes.array(), each.chunk.offset(), each.chunk.length());
    }
    return new EncodedRowGroup(joined.array(), joined.size(), chunks, batch.size());
  }

  private record Placed(EncodedChunk chunk, ByteSink bytes) {}

  /** One thread's buffers. */
  private final class Lane {
    final ByteSink bytes = new ByteSink();
    final ChunkEncoder chunkEncoder = new ChunkEncoder(bytes, options);
    private int leaf;

    void encodeColumns(Batch batch, AtomicInteger next, Placed[] placed) {
      for (int column = next.getAndIncrement();
          column < firstLeaves.length;
          column = next.getAndIncrement()) {
        leaf = firstLeaves[column];
        encode(
            schema.columns().get(column),
            batch.column(column).flat(),
            FieldLevels.ofRows(batch.size()),
            placed);
      }
    }

    private void encode(NestedField field, Vector vector, FieldLevels parent, Placed[] placed) {
      FieldLevels levels = parent.enter(field, vector);
      if (field.type().isNestedType()) {
        FieldLevels inner = field.type().isStructType() ? levels : levels.expand(vector);
        List<NestedField> children = field.type().asNestedType().fields();
        for (int child = 0; child < children.size(); child++) {
          encode(children.get(child), vector.child(child), inner, placed);
        }
        return;
      }
      LeafColumn column = schema.leaves().get(leaf);
      int[] valueRows = levels.rows();
      ColumnValues values =
          valueRows == null
              ? ColumnValues.of(column, vector, levels.values())
              : ColumnValues.of(column, vector, vector.size()).pick(valueRows, levels.values());
      placed[leaf++] = new Placed(chunkEncoder.encode(column, levels, values), bytes);
    }
  }

  public long retainedBytes() {
    long total = joined.array().length;
    for (Lane lane : lanes) {
      total += lane.bytes.array().length + lane.chunkEncoder.retainedBytes();
    }
    return total;
  }

  @Override
  public void close() {
    lanes.forEach(lane -> lane.chunkEncoder.close());
  }
}
