package dev.anabranch.storage.commit;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * The name of some content: the first 160 bits of its SHA-256, in lower-case hex. Nessie's names
 * for commits have 256 bits.
 */
public record Hash(@JsonValue String hex) {
  private static final int BYTES = 20;
  private static final int SHORT_DIGITS = 8;
  private static final int NESSIE_DIGITS = 64;
  private static final int PREFIX_DIGITS = 16;

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public Hash {
    if (!isFullHash(hex) && !isHex(hex, NESSIE_DIGITS)) {
      throw new IllegalArgumentException("Not a hash: " + hex);
    }
  }

  public static boolean isFullHash(String hex) {
    return isHex(hex, 2 * BYTES);
  }

  private static boolean isHex(String text, int digits) {
    if (text.length() != digits) {
      return false;
    }
    // No branch depends on a digit, since none could be predicted.
    int outside = 0;
    for (int i = 0; i < digits; i++) {
      int c = text.charAt(i);
      outside |= ((c - '0') | ('9' - c)) & ((c - 'a') | ('f' - c));
    }
    return outside >= 0;
  }

  /** The first 64 bits, which is all that hints and indexes keep. */
  public long prefix() {
    return HexFormat.fromHexDigitsToLong(hex, 0, PREFIX_DIGITS);
  }

  public static Hash of(byte[] content) {
    return new Hash(HexFormat.of().formatHex(sha256(content), 0, BYTES));
  }

  static byte[] sha256(byte[] content) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(content);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java platform has SHA-256", e);
    }
  }

  /** The short form that messages show. */
  public String abbreviated() {
    return hex.substring(0, SHORT_DIGITS);
  }

  @Override
  public String toString() {
    return hex;
  }
}
