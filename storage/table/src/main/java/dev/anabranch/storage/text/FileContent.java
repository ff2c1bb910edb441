package dev.anabranch.storage.text;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.object.ObjectStore;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.zip.CRC32C;

/** A file's bytes, fetched in large ranges, and their checksum. */
final class FileContent extends InputStream {
  private static final int FIRST_RANGE_BYTES = 256 << 10;
  private static final int RANGE_BYTES = 4 << 20;

  private final ExternalFile file;
  private final Cancellation cancellation;
  private final ObjectStore.Reader reader;
  private final CRC32C crc = new CRC32C();
  private ByteBuffer range = ByteBuffer.allocate(0);
  private long fetched;

  FileContent(ExternalFile file, Cancellation cancellation) {
    this.file = file;
    this.cancellation = cancellation;
    this.reader = file.store().open(file.listed());
  }

  private boolean fetch() {
    cancellation.check();
    int length =
        (int) Math.min(file.size() - fetched, fetched == 0 ? FIRST_RANGE_BYTES : RANGE_BYTES);
    if (length == 0) {
      return false;
    }
    byte[] bytes = range.capacity() < length ? new byte[length] : range.array();
    reader.readFully(fetched, bytes, 0, length);
    crc.update(bytes, 0, length);
    fetched += length;
    range = ByteBuffer.wrap(bytes, 0, length);
    return true;
  }

  @Override
  public int read() {
    return range.hasRemaining() || fetch() ? Byte.toUnsignedInt(range.get()) : -1;
  }

  @Override
  public int read(byte[] target, int offset, int length) {
    if (!range.hasRemaining() && !fetch()) {
      return -1;
    }
    int count = Math.min(length, range.remaining());
    range.get(target, offset, count);
    return count;
  }

  /** GZIPInputStream asks this to learn whether another gzip member follows. */
  @Override
  public int available() {
    return (int) Math.min(Integer.MAX_VALUE, range.remaining() + file.size() - fetched);
  }

  /** Reads on to the end. */
  String checksum() {
    while (fetch()) {
      // Fetching adds to the checksum.
    }
    return "crc32c:" + HexFormat.of().toHexDigits((int) crc.getValue()) + ":" + file.size();
  }

  @Override
  public void close() {
    reader.close();
  }
}
