package dev.anabranch.jdbc.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Serializable;
import java.io.StringReader;
import java.io.Writer;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A copy of a text value. Writing to it changes no row. */
public final class MemoryClob implements NClob, Serializable {
  private static final long serialVersionUID = 1;

  private @Nullable StringBuilder text;

  public MemoryClob(String text) {
    this.text = new StringBuilder(text);
  }

  private StringBuilder text() throws SQLException {
    if (text == null) {
      throw LobRanges.freed("Clob");
    }
    return text;
  }

  private String part(long position, long length) throws SQLException {
    int size = text().length();
    int from = LobRanges.readAt(position, size);
    return text().substring(from, LobRanges.end(from, length, size));
  }

  @Override
  public long length() throws SQLException {
    return text().length();
  }

  @Override
  public String getSubString(long position, int length) throws SQLException {
    return part(position, length);
  }

  @Override
  public Reader getCharacterStream() throws SQLException {
    return new StringReader(text().toString());
  }

  @Override
  public Reader getCharacterStream(long position, long length) throws SQLException {
    return new StringReader(part(position, length));
  }

  @Override
  public InputStream getAsciiStream() throws SQLException {
    return new ByteArrayInputStream(text().toString().getBytes(US_ASCII));
  }

  @Override
  public long position(String pattern, long start) throws SQLException {
    int at = text().indexOf(pattern, LobRanges.readAt(start, text().length()));
    return at < 0 ? -1 : at + 1L;
  }

  @Override
  public long position(Clob pattern, long start) throws SQLException {
    return position(
        requireNonNull(Parameters.text(pattern.getCharacterStream(), Long.MAX_VALUE)), start);
  }

  @Override
  public int setString(long position, String value) throws SQLException {
    return setString(position, value, 0, value.length());
  }

  @Override
  public int setString(long position, String value, int offset, int length) throws SQLException {
    int at = LobRanges.writeAt(position, text().length());
    LobRanges.checkPart(offset, length, value.length());
    text().replace(at, at + length, value.substring(offset, offset + length));
    return length;
  }

  @Override
  public Writer setCharacterStream(long position) throws SQLException {
    LobRanges.writeAt(position, text().length());
    return new Writer() {
      private long next = position;

      @Override
      public void write(char[] chars, int offset, int length) throws IOException {
        try {
          next += setString(next, new String(chars, offset, length));
        } catch (SQLException e) {
          throw LobRanges.forStream(e);
        }
      }

      /** Nothing is buffered. */
      @Override
      public void flush() {}

      @Override
      public void close() {}
    };
  }

  @Override
  public OutputStream setAsciiStream(long position) throws SQLException {
    Writer writer = setCharacterStream(position);
    return new OutputStream() {
      @Override
      public void write(int value) throws IOException {
        writer.write(value & 0xff);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        writer.write(new String(bytes, offset, length, ISO_8859_1));
      }
    };
  }

  @Override
  public void truncate(long length) throws SQLException {
    LobRanges.checkPart(0, length, text().length());
    text().setLength((int) length);
  }

  @Override
  public void free() {
    text = null;
  }
}
