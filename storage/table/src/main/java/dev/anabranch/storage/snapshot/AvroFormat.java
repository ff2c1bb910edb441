package dev.anabranch.storage.snapshot;

import dev.anabranch.storage.fileio.HashedFile;
import dev.anabranch.storage.object.StoreErrors;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.zip.Deflater;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.avro.AvroSchemaUtil;
import org.apache.iceberg.avro.InternalWriter;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.apache.iceberg.util.UUIDUtil;

/** Writes one kind of Avro file. Reuse it: converting the schema costs more than a small file. */
final class AvroFormat {
  private static final int MIN_COMPRESSED_ROWS = 32;
  private static final int BYTES_PER_ROW = 512;
  private static final int SMALL_BLOCK_BYTES = 4096;

  private final Schema schema;

  AvroFormat(String name, StructType type) {
    this.schema = AvroSchemaUtil.convert(type, name);
  }

  /** A struct of these fields without their comments, which every file would repeat. */
  static StructType struct(NestedField... fields) {
    return StructType.of(
        List.of(fields).stream()
            .map(field -> NestedField.from(field).withDoc(null).build())
            .toList());
  }

  Schema schema() {
    return schema;
  }

  record Written(String location, long length) {}

  /** The name ends with the content's hash. Avro's random sync marker makes it unique. */
  Written write(
      TableOperations table,
      String prefix,
      Map<String, String> metadata,
      Map<String, byte[]> binaryMetadata,
      List<StructLike> rows) {
    byte[] content;
    try {
      content = encode(metadata, binaryMetadata, rows).toByteArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String location = table.metadataFileLocation(prefix + HashedFile.name(content, ".avro"));
    try (OutputStream out = table.io().newOutputFile(location).create()) {
      out.write(content);
    } catch (IOException e) {
      throw StoreErrors.of("write", location, e);
    }
    return new Written(location, content.length);
  }

  private ByteArrayOutputStream encode(
      Map<String, String> metadata, Map<String, byte[]> binaryMetadata, List<StructLike> rows)
      throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(2 * SMALL_BLOCK_BYTES);
    byte[] blockMarker = UUIDUtil.convert(UUID.randomUUID());
    try (DataFileWriter<StructLike> writer = new DataFileWriter<>(InternalWriter.create(schema))) {
      // Sized so that all rows fit one block, in a buffer no larger than needed.
      writer.setSyncInterval(SMALL_BLOCK_BYTES + Math.min(rows.size(), 100_000) * BYTES_PER_ROW);
      // The header must name even the null codec: PyIceberg takes its absence for gzip.
      writer.setCodec(
          rows.size() >= MIN_COMPRESSED_ROWS
              ? CodecFactory.deflateCodec(Deflater.BEST_SPEED)
              : CodecFactory.nullCodec());
      metadata.forEach(writer::setMeta);
      binaryMetadata.forEach(writer::setMeta);
      writer.create(schema, bytes, blockMarker);
      for (StructLike row : rows) {
        writer.append(row);
      }
    }
    return bytes;
  }
}
