package dev.anabranch.storage.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.anabranch.storage.parquet.decode.MalformedException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32;

/**
 * A checksum of the footer, which Parquet lacks, though one wrong bit there can hide a column or
 * prune rows. It is stored just before the footer, where nothing points, so other readers ignore
 * it.
 */
public final class FooterChecksum {
  private static final byte[] MARK = "ANABSEAL".getBytes(US_ASCII);
  public static final int SIZE = MARK.length + Integer.BYTES;

  private FooterChecksum() {}

  /** Fills the {@link #SIZE} bytes before {@code footerStart}. */
  public static void write(byte[] bytes, int footerStart, int footerSize) {
    ByteBuffer.wrap(bytes, footerStart - SIZE, SIZE)
        .put(MARK)
        .putInt(checksum(bytes, footerStart, footerSize));
  }

  /** Whether the footer has a seal. Fails if it has a broken one. */
  static boolean verify(byte[] bytes, int footerStart, int footerSize) {
    int start = footerStart - SIZE;
    if (start < 0 || !Arrays.equals(bytes, start, start + MARK.length, MARK, 0, MARK.length)) {
      return false;
    }
    MalformedException.check(
        ByteBuffer.wrap(bytes).getInt(start + MARK.length)
            == checksum(bytes, footerStart, footerSize),
        "it fails its checksum");
    return true;
  }

  private static int checksum(byte[] bytes, int start, int size) {
    CRC32 checksum = new CRC32();
    checksum.update(bytes, start, size);
    return (int) checksum.getValue();
  }
}
