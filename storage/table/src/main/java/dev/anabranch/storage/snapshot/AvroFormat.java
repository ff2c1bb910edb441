package dev.anabranch.storage.snapshot;

import dev.anabranch.storage.error.SqlState;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.zip.Deflater;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.avro.AvroSchemaUtil;
import org.apache.iceberg.avro.InternalWriter;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** One kind of Avro file. Converting its schema costs more than writing a small file: keep it. */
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

  /** Returns the file's length. */
  long write(FileIO io, String location, Map<String, String> metadata, List<StructLike> rows) {
    try {
      ByteArrayOutputStream bytes = encode(metadata, rows);
      try (OutputStream out = io.newOutputFile(location).create()) {
        bytes.writeTo(out);
      }
      return bytes.size();
    } catch (IOException e) {
      throw SqlState.IO_ERROR.error(e, "Could not write %s: %s", location, e);
    }
  }

  private ByteArrayOutputStream encode(Map<String, String> metadata, List<StructLike> rows)
      throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(2 * SMALL_BLOCK_BYTES);
    byte[] blockMarker = new byte[16];
    ThreadLocalRandom.current().nextBytes(blockMarker);
    try (DataFileWriter<StructLike> writer = new DataFileWriter<>(InternalWriter.create(schema))) {
      // Avro has no end mark: a file of one block cannot lose some of its rows unnoticed.
      writer.setSyncInterval(SMALL_BLOCK_BYTES + Math.min(rows.size(), 100_000) * BYTES_PER_ROW);
      if (rows.size() >= MIN_COMPRESSED_ROWS) {
        writer.setCodec(CodecFactory.deflateCodec(Deflater.BEST_SPEED));
      }
      metadata.forEach(writer::setMeta);
      writer.create(schema, bytes, blockMarker);
      for (StructLike row : rows) {
        writer.append(row);
      }
    }
    return bytes;
  }
}
