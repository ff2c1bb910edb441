package dev.anabranch.sqllogic.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.anabranch.storage.object.ObjectStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.schema.MessageType;

/** Searches every file of a warehouse for a text, with decoders that are not the driver's. */
final class Remains {
  private static final ObjectMapper JSON = new ObjectMapper();

  private Remains() {}

  /** The keys of the files that hold it. Footers, headers and JSON are searched as they are. */
  static List<String> of(String text, ObjectStore store) {
    return Image.of(store).files().entrySet().stream()
        .filter(file -> decode(file.getKey(), file.getValue()).contains(text))
        .map(file -> file.getKey())
        .toList();
  }

  private static String decode(String key, byte[] content) {
    if (key.equals("reserve")) {
      // Random bytes, which hold any short text sooner or later.
      return "";
    }
    StringBuilder all = new StringBuilder(new String(content, ISO_8859_1));
    try {
      if (key.endsWith(".parquet")) {
        addParquet(content, all);
      } else if (key.endsWith(".avro")) {
        addAvro(content, all);
      } else if (key.matches("log/\\d.*")) {
        for (JsonNode data : JSON.readTree(content).findValues("data")) {
          all.append(new String(Base64.getDecoder().decode(data.asText()), ISO_8859_1));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(key, e);
    }
    return all.toString();
  }

  /** A record prints its bounds as characters. */
  private static void addAvro(byte[] content, StringBuilder all) throws IOException {
    try (DataFileStream<Object> rows =
        new DataFileStream<>(new ByteArrayInputStream(content), new GenericDatumReader<>())) {
      rows.forEach(all::append);
    }
  }

  private static void addParquet(byte[] content, StringBuilder all) throws IOException {
    ParquetReadOptions options =
        ParquetReadOptions.builder(new PlainParquetConfiguration()).build();
    try (ParquetFileReader file = ParquetFileReader.open(inputOf(content), options)) {
      MessageType schema = file.getFileMetaData().getSchema();
      for (PageReadStore group = file.readNextRowGroup();
          group != null;
          group = file.readNextRowGroup()) {
        RecordReader<Group> rows =
            new ColumnIOFactory()
                .getColumnIO(schema)
                .getRecordReader(group, new GroupRecordConverter(schema));
        for (long row = 0; row < group.getRowCount(); row++) {
          all.append(rows.read());
        }
      }
    }
  }

  private static InputFile inputOf(byte[] content) {
    return new InputFile() {
      @Override
      public long getLength() {
        return content.length;
      }

      @Override
      public SeekableInputStream newStream() {
        ByteArrayInputStream bytes = new ByteArrayInputStream(content);
        return new DelegatingSeekableInputStream(bytes) {
          @Override
          public long getPos() {
            return (long) content.length - bytes.available();
          }

          @Override
          public void seek(long position) throws IOException {
            bytes.reset();
            bytes.skipNBytes(position);
          }
        };
      }
    };
  }
}
