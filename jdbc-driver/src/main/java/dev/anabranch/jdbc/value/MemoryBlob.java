package dev.anabranch.jdbc.value;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.sql.Blob;
import java.sql.SQLException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A copy of a binary value. Writing to it changes no row. */
public final class MemoryBlob implements Blob, Serializable {
  private static final long serialVersionUID = 1;

  private byte @Nullable [] content;
  private int size;

  /** Takes the array over. */
  public MemoryBlob(byte[] content) {
    this.content = content;
    this.size = content.length;
  }

  private byte[] content() throws SQLException {
    if (content == null) {
      throw LobRanges.freed("Blob");
    }
    return content;
  }

  @Override
  public long length() throws SQLException {
    content();
    return size;
  }

  @Override
  public byte[] getBytes(long position, int length) throws SQLException {
    int from = LobRanges.readAt(position, size);
    return Arrays.copyOfRange(content(), from, LobRanges.end(from, length, size));
  }

  @Override
  public InputStream getBinaryStream() throws SQLException {
    return getBinaryStream(1, size);
  }

  @Override
  public InputStream getBinaryStream(long position, long length) throws SQLException {
    int from = LobRanges.readAt(position, size);
    return new ByteArrayInputStream(content(), from, LobRanges.end(from, length, size) - from);
  }

  @Override
  public long position(byte[] pattern, long start) throws SQLException {
    byte[] bytes = content();
    for (int at = LobRanges.readAt(start, size); at <= size - pattern.length; at++) {
      if (Arrays.equals(bytes, at, at + pattern.length, pattern, 0, pattern.length)) {
        return at + 1L;
      }
    }
    return -1;
  }

  @Override
  public long position(Blob pattern, long start) throws SQLException {
    return position(
        requireNonNull(Parameters.bytes(pattern.getBinaryStream(), Long.MAX_VALUE)), start);
  }

  @Override
  public int setBytes(long position, byte[] bytes) throws SQLException {
    return setBytes(position, bytes, 0, bytes.length);
  }

  @Override
  public int setBytes(long position, byte[] bytes, int offset, int length) throws SQLException {
    byte[] target = content();
    int at = LobRanges.writeAt(position, size);
    LobRanges.checkPart(offset, length, bytes.length);
    int end = Math.addExact(at, length);
    if (end > target.length) {
      target = Arrays.copyOf(target, Math.max(end, target.length + target.length / 2));
      content = target;
    }
    System.arraycopy(bytes, offset, target, at, length);
    size = Math.max(size, end);
    return length;
  }

  @Override
  public OutputStream setBinaryStream(long position) throws SQLException {
    LobRanges.writeAt(position, (int) length());
    return new OutputStream() {
      private long next = position;

      @Override
      public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
          next += setBytes(next, bytes, offset, length);
        } catch (SQLException e) {
          throw LobRanges.forStream(e);
        }
      }
    };
  }

  @Override
  public void truncate(long length) throws SQLException {
    LobRanges.checkPart(0, length, (int) length());
    size = (int) length;
  }

  @Override
  public void free() {
    content = null;
  }
}
