package dev.anabranch.storage.text;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** A file's characters: unpacked, and decoded as its byte order mark or {@code ENCODING} says. */
public final class FileText extends Reader {
  /**
   * A lone surrogate that marks undecodable bytes, so that the text before them can still be read.
   */
  private static final char UNDECODABLE = '\udfff';

  private static final int GZIP_BUFFER_BYTES = 64 << 10;

  private final ExternalFile file;
  private final Cancellation cancellation;
  private final FileContent content;
  private final Charset charset;
  private final Reader decoded;
  private boolean undecodable;
  private char previous;

  /** Reading has reached bytes that are not text. Only the caller knows on which line. */
  static final class Undecodable extends IOException {
    private static final long serialVersionUID = 1;
  }

  public FileText(ExternalFile file, FileFormat format, Cancellation cancellation) {
    this.file = file;
    this.cancellation = cancellation;
    this.content = new FileContent(file, cancellation);
    try {
      InputStream plain =
          FileFormat.isCompressed(file.location())
              ? new GZIPInputStream(content, GZIP_BUFFER_BYTES)
              : content;
      BOMInputStream bytes =
          BOMInputStream.builder()
              .setInputStream(plain)
              .setByteOrderMarks(
                  ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
              .get();
      this.charset =
          bytes.hasBOM() ? Charset.forName(bytes.getBOMCharsetName()) : format.encoding();
      this.decoded =
          new InputStreamReader(
              bytes,
              charset
                  .newDecoder()
                  .onMalformedInput(CodingErrorAction.REPLACE)
                  .onUnmappableCharacter(CodingErrorAction.REPLACE)
                  .replaceWith(String.valueOf(UNDECODABLE)));
    } catch (IOException | RuntimeException e) {
      content.close();
      throw e instanceof AnabranchException known ? known : failure(e, 1);
    }
  }

  public String location() {
    return file.location();
  }

  @Override
  public int read(char[] target, int offset, int length) throws IOException {
    // Check here: a gzip can expand to gigabytes of blanks, which produce no batch to check at.
    cancellation.check();
    int count = undecodable ? 0 : decoded.read(target, offset, length);
    for (int i = 0; i < count; i++) {
      if (target[offset + i] == UNDECODABLE
          && !Character.isHighSurrogate(i == 0 ? previous : target[offset + i - 1])) {
        undecodable = true;
        count = i;
      }
    }
    previous = count > 0 ? target[offset + count - 1] : previous;
    if (undecodable && count == 0) {
      throw new Undecodable();
    }
    return count;
  }

  AnabranchException failure(Exception cause, long line) {
    return cause instanceof Undecodable
        ? SqlState.INVALID_ENCODING.error(
            "%s, line %d: the text is not %s. Give its encoding, such as ENCODING = 'windows-1252'.",
            location(), line, charset)
        : SqlState.BAD_VALUE.error(
            cause, "%s cannot be unpacked: %s.", location(), String.valueOf(cause.getMessage()));
  }

  /** Reads on to the end. */
  public String checksum() {
    return content.checksum();
  }

  @Override
  public void close() {
    try (content) {
      decoded.close();
    } catch (IOException e) {
      throw failure(e, 0);
    }
  }
}
