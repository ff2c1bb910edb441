package dev.anabranch.storage.commit;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.regex.Pattern;

/**
 * The name of some content: the first 160 bits of its SHA-256, in lower-case hex. Nessie's names
 * for commits have 256 bits.
 */
public record Hash(@JsonValue String hex) {
  private static final int BYTES = 20;
  private static final int SHORT_DIGITS = 8;
  private static final Pattern WHOLE = Pattern.compile("[0-9a-f]{40}");
  private static final Pattern OF_NESSIE = Pattern.compile("[0-9a-f]{64}");

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public Hash {
    if (!isFullHash(hex) && !OF_NESSIE.matcher(hex).matches()) {
      throw new IllegalArgumentException("Not a hash: " + hex);
    }
  }

  public static boolean isFullHash(String hex) {
    return WHOLE.matcher(hex).matches();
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
