package dev.anabranch.storage.write;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.parquet.write.EncodedRowGroup;
import dev.anabranch.storage.parquet.write.ParquetFileWriter;
import dev.anabranch.storage.parquet.write.WriteSchema;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A Parquet file being written for a table. It is created when its first row group arrives. */
final class NewFile {
  private final FileIO io;
  private final String location;
  private final WriteSchema schema;
  private @Nullable Open open;

  private record Open(OutputStream stream, ParquetFileWriter writer) {}

  record Finished(String location, long length, Metrics metrics, List<Long> rowGroupOffsets) {
    DataFiles.Builder describe(PartitionSpec spec) {
      return DataFiles.builder(spec)
          .withPath(location)
          .withFormat(FileFormat.PARQUET)
          .withFileSizeInBytes(length)
          .withMetrics(metrics)
          .withSplitOffsets(rowGroupOffsets);
    }
  }

  NewFile(FileIO io, String location, WriteSchema schema) {
    this.io = io;
    this.location = location;
    this.schema = schema;
  }

  /** Returns the file's length so far. */
  long append(EncodedRowGroup group) {
    try {
      ParquetFileWriter writer = open().writer();
      writer.append(group);
      return writer.length();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  Finished finish() {
    try {
      Open file = open();
      ParquetFileWriter writer = file.writer();
      writer.finish();
      open = null;
      file.stream().close();
      return new Finished(location, writer.length(), writer.metrics(), writer.rowGroupOffsets());
    } catch (IOException e) {
      throw failure(e);
    }
  }

  void discard() {
    try {
      if (open != null) {
        open.stream().close();
      }
    } catch (IOException | RuntimeException e) {
      LoggerFactory.getLogger(NewFile.class).debug("Could not close {}", location, e);
    }
    delete(io, location);
  }

  /** Never fails: the error that led here matters more, and a vacuum finds what is left. */
  static void delete(FileIO io, String location) {
    try {
      io.deleteFile(location);
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(NewFile.class).debug("Could not remove {}", location, e);
    }
  }

  private Open open() throws IOException {
    if (open == null) {
      OutputStream stream = io.newOutputFile(location).create();
      open = new Open(stream, new ParquetFileWriter(schema, stream));
    }
    return open;
  }

  private RuntimeException failure(IOException cause) {
    return SqlState.IO_ERROR.error(cause, "Could not write %s: %s", location, cause);
  }
}
