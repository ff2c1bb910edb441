package dev.anabranch.storage.moved;

import dev.anabranch.storage.error.SqlState;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.Deflater;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.io.FileIO;

/** A manifest or a manifest list of any writer and format version, with every field that it has. */
record AvroFile(Schema schema, Map<String, byte[]> header, List<GenericRecord> rows) {
  static AvroFile read(FileIO io, String location) {
    try (InputStream in = io.newInputFile(location).newStream();
        DataFileStream<GenericRecord> file = new DataFileStream<>(in, new GenericDatumReader<>())) {
      Map<String, byte[]> header = new HashMap<>();
      file.getMetaKeys().stream()
          .filter(key -> !key.startsWith("avro."))
          .forEach(key -> header.put(key, file.getMeta(key)));
      List<GenericRecord> rows = new ArrayList<>();
      file.forEach(rows::add);
      return new AvroFile(file.getSchema(), header, rows);
    } catch (IOException | AvroRuntimeException e) {
      throw SqlState.DAMAGED_FILE.error(
          e, "The manifest %s is damaged. Restore it from a copy.", location);
    }
  }

  List<ListedManifest> manifests() {
    return rows.stream().map(ListedManifest::new).toList();
  }

  List<ListedFile> files() {
    return rows.stream().map(ListedFile::of).toList();
  }

  byte[] toBytes() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataFileWriter<GenericRecord> writer =
        new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
      writer.setCodec(CodecFactory.deflateCodec(Deflater.BEST_SPEED));
      header.forEach(writer::setMeta);
      writer.create(schema, bytes);
      for (GenericRecord row : rows) {
        writer.append(row);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
