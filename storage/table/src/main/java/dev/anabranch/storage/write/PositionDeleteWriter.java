package dev.anabranch.storage.write;

import dev.anabranch.storage.parquet.write.EncodedRowGroup;
import dev.anabranch.storage.parquet.write.ParquetFileWriter;
import dev.anabranch.storage.parquet.write.RowGroupEncoder;
import dev.anabranch.storage.parquet.write.WriteOptions;
import dev.anabranch.storage.parquet.write.WriteSchema;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Comparators;
import org.roaringbitmap.IntIterator;
import org.roaringbitmap.RoaringBitmap;

/** Writes position delete files. */
public final class PositionDeleteWriter {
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
    encode(target.location(), positions, options, file::append);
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

  /** The bytes of a file with these positions, by data file. */
  public static byte[] encode(Map<String, RoaringBitmap> positions, WriteOptions options) {
    Map<String, RoaringBitmap> sorted = new TreeMap<>(Comparators.charSequences());
    sorted.putAll(positions);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      ParquetFileWriter writer = new ParquetFileWriter(SCHEMA, bytes);
      for (Map.Entry<String, RoaringBitmap> file : sorted.entrySet()) {
        List<EncodedRowGroup> groups = new ArrayList<>();
        encode(
            file.getKey(),
            file.getValue().getIntIterator(),
            options,
            group -> groups.add(group.copy()));
        for (EncodedRowGroup group : groups) {
          writer.append(group);
        }
      }
      writer.finish();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static void encode(
      String dataFile, IntIterator positions, WriteOptions options, Consumer<EncodedRowGroup> out) {
    Vector location = Values.single(DataType.VARCHAR, dataFile);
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
        out.accept(encoder.encode(new Batch(new Vector[] {paths, numbers}, count)));
      }
    }
  }
}
