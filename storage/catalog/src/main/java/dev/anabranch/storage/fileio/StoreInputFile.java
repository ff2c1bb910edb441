package dev.anabranch.storage.fileio;

import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStore.Listed;
import dev.anabranch.storage.object.StoreErrors;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.RangeReadable;
import org.apache.iceberg.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** An object as Iceberg reads it. Its streams are {@link RangeReadable}, from any thread. */
public final class StoreInputFile implements InputFile {
  private static final int BUFFER_BYTES = 256 * 1024;

  private final ObjectStore store;
  private final String key;
  private final String location;
  private final @Nullable Listed version;
  private long length;

  /** A negative {@code length} means unknown. */
  public StoreInputFile(ObjectStore store, String key, String location, long length) {
    this(store, key, location, length, null);
  }

  private StoreInputFile(
      ObjectStore store, String key, String location, long length, @Nullable Listed version) {
    this.version = version;
    this.store = store;
    this.key = key;
    this.location = location;
    this.length = length;
  }

  boolean isRemote() {
    return store.isRemote();
  }

  /** The object as it is now. */
  Listed describe() {
    return store.describe(key).orElseThrow(() -> StoreErrors.missing(store.locationOf(key)));
  }

  /** This file pinned to a version: reads fail if it has been overwritten since. */
  StoreInputFile at(Listed version) {
    return new StoreInputFile(store, key, location, version.size(), version);
  }

  @Override
  public long getLength() {
    if (length < 0) {
      length = describe().size();
    }
    return length;
  }

  @Override
  public SeekableInputStream newStream() {
    return new RangeStream(version == null ? store.open(key) : store.open(version));
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public boolean exists() {
    return store.size(key).isPresent();
  }

  @Override
  public String toString() {
    return location;
  }

  private final class RangeStream extends SeekableInputStream implements RangeReadable {
    private final ObjectStore.Reader reader;
    private byte[] buffer = new byte[0];
    private long bufferStart;
    private long position;

    RangeStream(ObjectStore.Reader reader) {
      this.reader = reader;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void seek(long target) {
      position = target;
    }

    @Override
    public int read() {
      return buffered() > 0 ? buffer[(int) (position++ - bufferStart)] & 0xFF : -1;
    }

    @Override
    public int read(byte[] target, int offset, int wanted) {
      if (wanted >= BUFFER_BYTES && position + wanted <= getLength()) {
        reader.readFully(position, target, offset, wanted);
        position += wanted;
        return wanted;
      }
      int count = Math.min(wanted, buffered());
      if (count == 0) {
        return wanted == 0 ? 0 : -1;
      }
      System.arraycopy(buffer, (int) (position - bufferStart), target, offset, count);
      position += count;
      return count;
    }

    /** How many bytes the buffer holds from the position on, after a refill if it held none. */
    private int buffered() {
      if (position >= getLength()) {
        return 0;
      }
      if (position < bufferStart || position >= bufferStart + buffer.length) {
        byte[] next = new byte[(int) Math.min(BUFFER_BYTES, getLength() - position)];
        reader.readFully(position, next, 0, next.length);
        buffer = next;
        bufferStart = position;
      }
      return (int) (bufferStart + buffer.length - position);
    }

    @Override
    public void readFully(long start, byte[] target, int offset, int count) {
      reader.readFully(start, target, offset, count);
    }

    @Override
    public int readTail(byte[] target, int offset, int wanted) {
      int count = (int) Math.min(wanted, getLength());
      reader.readFully(getLength() - count, target, offset, count);
      return count;
    }

    @Override
    public void close() {
      reader.close();
    }
  }
}
