package dev.anabranch.storage.write;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.parquet.write.RowGroupEncoder;
import dev.anabranch.storage.parquet.write.WriteOptions;
import dev.anabranch.storage.parquet.write.WriteSchema;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.source.RowSources;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.roaringbitmap.IntIterator;
import org.roaringbitmap.RoaringBitmap;

/**
 * Some rows of a data file, in their order, as one new file with only the table's present columns.
 */
public final class FileCopy {
  private static final int BATCH_ROWS = 256;

  private final NewFile.Finished file;
  private final RoaringBitmap positions;

  private FileCopy(NewFile.Finished file, RoaringBitmap positions) {
    this.file = file;
    this.positions = positions;
  }

  /**
   * There is at least one position, and nobody changes them afterwards.
   *
   * @param holder has the original, and the same columns. It may be in another warehouse.
   */
  public static FileCopy write(
      VersionedTable table,
      VersionedTable holder,
      DataFile original,
      RoaringBitmap positions,
      WriteResources resources) {
    NewFiles newFiles = new NewFiles(table);
    try {
      WriteSchema schema = new WriteSchema(table.schema(), table.properties());
      NewFile file = newFiles.create(schema, ".parquet");
      RowSource rows =
          resources
              .read(holder)
              .only(table.name(), List.of(new TableSource.FileRows(original, positions)));
      encode(rows, table, schema, file, resources.memory());
      FileCopy copy = new FileCopy(file.finish(), positions);
      IndexWriter.indexNew(
          table, List.of(copy.inPlaceOf(original, table)), resources.memory(), newFiles);
      return copy;
    } catch (RuntimeException | Error e) {
      newFiles.discard();
      throw e;
    }
  }

  private static void encode(
      RowSource rows, Table table, WriteSchema schema, NewFile file, MemoryBudget memory) {
    WriteOptions options = DataFileSink.optionsOf(table);
    long groupBytes = Math.min(options.groupBytes(), memory.limit() / 8);
    int width = table.schema().columns().size();
    Vector[] empty =
        rows.fields().stream()
            .limit(width)
            .map(field -> new Vector(field.type()))
            .toArray(Vector[]::new);
    RowBuffer[] buffer = {new RowBuffer(new Batch(empty, 0))};
    try (RowGroupEncoder encoder = new RowGroupEncoder(schema, options);
        MemoryBudget.Reservation held = memory.reservation("writing " + table.name())) {
      RowSources.forEachBatch(
          rows,
          width,
          BATCH_ROWS,
          memory,
          batch -> {
            if (buffer[0].size() + batch.size() > RowGroupEncoder.ROWS
                || (buffer[0].size() > 0 && buffer[0].retainedBytes() > groupBytes)) {
              file.append(encoder.encode(buffer[0].rows()));
              buffer[0] = new RowBuffer(batch);
            }
            buffer[0].add(batch, Vectors.allRows(batch.size()), batch.size());
            held.resize(buffer[0].retainedBytes() + encoder.retainedBytes());
          });
      file.append(encoder.encode(buffer[0].rows()));
    }
  }

  /**
   * Its entry in a version of the table that has the original. Spec ids differ between versions.
   */
  public DataFile inPlaceOf(DataFile original, Table table) {
    PartitionSpec spec = requireNonNull(table.specs().get(original.specId()));
    DataFiles.Builder entry =
        file.describe(spec)
            .withSortOrder(
                original.sortOrderId() == null
                    ? null
                    : table.sortOrders().get(original.sortOrderId()));
    return (spec.isPartitioned() ? entry.withPartition(original.partition()) : entry).build();
  }

  /** Its positions that hold none of these rows of the original. */
  public RoaringBitmap allBut(RoaringBitmap rows) {
    RoaringBitmap others = new RoaringBitmap();
    IntIterator all = positions.getIntIterator();
    for (int position = 0; all.hasNext(); position++) {
      if (!rows.contains(all.next())) {
        others.add(position);
      }
    }
    return others;
  }
}
