package dev.anabranch.storage.object;

import java.io.IOException;
import java.io.OutputStream;
import java.util.UUID;

/** An object that is written invisibly. Its key keeps the old content until it is published. */
public interface StagedObject extends AutoCloseable {
  /** A name for the temporary file. It is hidden, so no glob finds one left by a killed process. */
  static String hiddenName() {
    return ".anabranch-" + UUID.randomUUID() + ".tmp";
  }

  /** Takes the content. The caller does not close it. */
  OutputStream content();

  /** Puts the whole content under the key in one durable step, in place of any that was there. */
  void publish() throws IOException;

  /** Discards the content, unless it was published. */
  @Override
  void close();

  /** Whether the key ends in a {@link #hiddenName}. */
  static boolean isHidden(String key) {
    return key.matches(".*/\\.anabranch-[^/]*\\.tmp");
  }
}
