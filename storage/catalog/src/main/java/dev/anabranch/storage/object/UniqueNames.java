package dev.anabranch.storage.object;

import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.concurrent.atomic.AtomicLong;

/** Names that no other call in any process gets, for the price of counting. */
public final class UniqueNames {
  private static final int RANDOM_BYTES = 12;
  private static final String PROCESS = random();
  private static final AtomicLong COUNT = new AtomicLong();

  private UniqueNames() {}

  private static String random() {
    byte[] bytes = new byte[RANDOM_BYTES];
    new SecureRandom().nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  /** Hex digits and one dot. */
  public static String next() {
    return PROCESS + "." + Long.toHexString(COUNT.getAndIncrement());
  }
}
