package dev.anabranch.storage.write;

import dev.anabranch.storage.parquet.write.RowGroupEncoder;
import dev.anabranch.storage.parquet.write.WriteOptions;
import dev.anabranch.storage.parquet.write.WriteSchema;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.roaringbitmap.IntIterator;

/** Writes position delete files, each for one data file. */
final class PositionDeleteWriter {
  private static final WriteSchema SCHEMA =
      new WriteSchema(
          new Schema(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS));

  private PositionDeleteWriter() {}

  /** The positions ascend, and there is at least one. */
  static DeleteFile write(
      NewFiles newFiles,
      WriteOptions options,
      DataFile target,
      PartitionSpec spec,
      IntIterator positions) {
    NewFile file = newFiles.create(SCHEMA, "-deletes.parquet");
    Vector location = Values.single(DataType.VARCHAR, target.location());
    Vector paths = new Vector(DataType.VARCHAR);
    Vector numbers = new Vector(DataType.BIGINT);
    try (RowGroupEncoder encoder = new RowGroupEncoder(SCHEMA, options)) {
      while (positions.hasNext()) {
        int count = 0;
        while (count < RowGroupEncoder.ROWS && positions.hasNext()) {
          numbers.resize(count + 1);
          numbers.longs()[count++] = positions.next();
        }
        paths.setConstant(location, count);
        file.append(encoder.encode(new Batch(new Vector[] {paths, numbers}, count)));
      }
    }
    NewFile.Finished finished = file.finish();
    return FileMetadata.deleteFileBuilder(spec)
        .ofPositionDeletes()
        .withPath(finished.location())
        .withFormat(FileFormat.PARQUET)
        .withPartition(target.partition())
        .withFileSizeInBytes(finished.length())
        .withMetrics(finished.metrics())
        .withReferencedDataFile(target.location())
        .build();
  }
}
