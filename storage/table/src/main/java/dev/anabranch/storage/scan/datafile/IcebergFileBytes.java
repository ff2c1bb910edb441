package dev.anabranch.storage.scan.datafile;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.fileio.PinnedIo;
import dev.anabranch.storage.parquet.FileBytes;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.IOUtil;
import org.apache.iceberg.io.RangeReadable;
import org.apache.iceberg.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** A table's file, opened at the first read. */
final class IcebergFileBytes implements FileBytes {
  private final PinnedIo io;
  private final String name;
  private final long length;
  private @Nullable SeekableInputStream stream;

  IcebergFileBytes(PinnedIo io, String name, long length) {
    this.io = io;
    this.name = name;
    this.length = length;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String identity() {
    return io.identityOf(name);
  }

  @Override
  public long length() {
    return length;
  }

  @Override
  public void read(long position, byte[] buffer, int offset, int size) {
    try {
      if (stream == null) {
        stream = io.newInputFile(name, length).newStream();
      }
      if (stream instanceof RangeReadable ranges) {
        ranges.readFully(position, buffer, offset, size);
      } else {
        stream.seek(position);
        IOUtil.readFully(stream, buffer, offset, size);
      }
    } catch (NotFoundException e) {
      throw SqlState.MISSING_FILE.error(e, "The file %s is missing. Restore it from a copy.", name);
    } catch (EOFException e) {
      throw SqlState.DAMAGED_FILE.error(
          e, "The file %s was cut short. Restore it from a copy.", name);
    } catch (IOException | UncheckedIOException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    try {
      if (stream != null) {
        stream.close();
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private RuntimeException failure(Exception cause) {
    return SqlState.IO_ERROR.error(cause, "Cannot read the file %s: %s", name, cause);
  }
}
