package dev.anabranch.storage.text;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.arrow.GatheredRecords;
import dev.anabranch.storage.arrow.ipc.IpcOutput;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.StagedObject;
import dev.anabranch.storage.object.StoreErrors;
import dev.anabranch.storage.parquet.write.ParquetFileWriter;
import dev.anabranch.storage.parquet.write.RowGroupEncoder;
import dev.anabranch.storage.parquet.write.WriteSchema;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.iceberg.Schema;

/** Writes rows to one file outside the warehouse, in their order. */
public record FileExport(FileFormat format, List<Field> fields, ZoneId zone, MemoryBudget memory) {
  private static final long ROW_GROUP_BYTES = 64L << 20;

  /**
   * Returns the number of rows. Until they are all written, the key holds what it held.
   *
   * @param query its rows are closed before the file is replaced, so they may come from that file
   * @param lastCheck may still give the export up
   */
  public long write(
      Supplier<BatchStream> query, ObjectStore store, String key, Runnable lastCheck) {
    String location = store.locationOf(key);
    FileFormat.Type type = format.typeOf(location);
    long[] count = {0};
    try (StagedObject file = store.stage(key)) {
      try (BatchStream rows = query.get()) {
        BatchStream counted =
            () -> {
              Batch batch = rows.next();
              count[0] += batch == null ? 0 : batch.size();
              return batch;
            };
        if (type == FileFormat.Type.PARQUET) {
          writeParquet(counted, CloseShieldOutputStream.wrap(file.content()));
        } else if (type == FileFormat.Type.ARROW) {
          writeArrow(counted, file.content(), location);
        } else {
          writeText(counted, file.content(), location, type);
        }
      }
      lastCheck.run();
      file.publish();
      return count[0];
    } catch (IOException | RuntimeException e) {
      if (e instanceof CharacterCodingException
          || e.getCause() instanceof CharacterCodingException) {
        throw SqlState.INVALID_ENCODING.error(
            e,
            "A value for %s has a character that %s lacks. Leave ENCODING out.",
            location,
            format.encoding());
      }
      if (e instanceof UncheckedIOException wrapped) {
        throw StoreErrors.of("write", location, requireNonNull(wrapped.getCause()));
      }
      throw e instanceof IOException failed
          ? StoreErrors.of("write", location, failed)
          : (RuntimeException) e;
    }
  }

  private void writeText(BatchStream rows, OutputStream file, String location, FileFormat.Type type)
      throws IOException {
    OutputStream out = CloseShieldOutputStream.wrap(file);
    try (Writer text =
        new OutputStreamWriter(
            FileFormat.isCompressed(location) ? new GZIPOutputStream(out) : out,
            format.encoding().newEncoder())) {
      if (type == FileFormat.Type.CSV) {
        new CsvExport(format, fields, zone).write(rows, text, location);
      } else {
        new JsonRowWriter(zone)
            .write(rows, fields, text, FileFormat.extension(location).equals("json"));
      }
    }
  }

  private void writeArrow(BatchStream rows, OutputStream out, String location) throws IOException {
    if (FileFormat.isCompressed(location)) {
      throw SqlState.NOT_SUPPORTED.error(
          "An Arrow file in gzip is not supported. Leave .gz out of %s.", location);
    }
    boolean asFile = !FileFormat.extension(location).equals("arrows");
    try (InputStream bytes =
        new IpcOutput(fields, new GatheredRecords(rows, fields, memory), asFile)) {
      bytes.transferTo(out);
    } catch (IOException e) {
      if (e.getCause() instanceof AnabranchException ofQuery) {
        throw ofQuery;
      }
      throw e;
    }
  }

  private void writeParquet(BatchStream rows, OutputStream out) throws IOException {
    WriteSchema schema =
        new WriteSchema(
            new Schema(IcebergTypes.toIceberg(fields, new AtomicInteger()::incrementAndGet)));
    ParquetFileWriter file = new ParquetFileWriter(schema, out);
    Vector[] columns =
        fields.stream().map(field -> new Vector(field.type())).toArray(Vector[]::new);
    try (RowGroupEncoder encoder = new RowGroupEncoder(schema);
        MemoryBudget.Reservation reserved = memory.reservation("writing a Parquet file")) {
      long mostBytes = Math.min(ROW_GROUP_BYTES, memory.limit() / 8);
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        for (int i = 0; i < columns.length; i++) {
          Vectors.append(batch.column(i), columns[i]);
        }
        Batch group = new Batch(columns, columns[0].size());
        reserved.resize(group.retainedBytes() + encoder.retainedBytes());
        if (group.size() >= RowGroupEncoder.ROWS || group.retainedBytes() > mostBytes) {
          file.append(encoder.encode(group));
          Arrays.setAll(columns, i -> new Vector(fields.get(i).type()));
        }
      }
      if (columns[0].size() > 0) {
        file.append(encoder.encode(new Batch(columns, columns[0].size())));
      }
    }
    file.finish();
  }
}
