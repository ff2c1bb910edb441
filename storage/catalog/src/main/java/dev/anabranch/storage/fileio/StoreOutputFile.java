package dev.anabranch.storage.fileio;

import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.StoreErrors;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/** A new object as Iceberg writes it. Names are random, so nothing checks that one is free. */
record StoreOutputFile(ObjectStore store, String key, @Override String location)
    implements OutputFile {
  @Override
  public PositionOutputStream create() {
    return new CountingStream(store.create(key), location);
  }

  @Override
  public PositionOutputStream createOrOverwrite() {
    return create();
  }

  @Override
  public InputFile toInputFile() {
    return new StoreInputFile(store, key, location, -1);
  }

  /** Throws unchecked errors, so that their SQLSTATE survives Iceberg's and Parquet's handlers. */
  private static final class CountingStream extends PositionOutputStream {
    private final OutputStream out;
    private final String location;
    private long position;

    CountingStream(OutputStream out, String location) {
      this.out = out;
      this.location = location;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int value) {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      try {
        out.write(bytes, offset, length);
        position += length;
      } catch (IOException e) {
        throw StoreErrors.of("write", location, e);
      }
    }

    @Override
    public void close() {
      try {
        out.close();
      } catch (IOException e) {
        throw StoreErrors.of("write", location, e);
      }
    }
  }
}
