package dev.anabranch.storage.object;

import java.io.IOException;
import java.io.OutputStream;
import java.util.UUID;

/**
 * An object that is being written out of sight. Its key holds what it held until it is published.
 */
public interface StagedObject extends AutoCloseable {
  /** For a file that stands in for it. No glob finds such a name, if a killed process leaves it. */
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
}
