package dev.anabranch.storage.warehouse;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.object.ObjectStore;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Room on a disk that is kept for a vacuum, which has to write its horizon before it may delete
 * anything. Nothing reads the file, so it may be absent at any time.
 */
public final class DiskReserve {
  private static final String KEY = "reserve";
  private static final int BYTES = 256 << 10;

  private final ObjectStore store;

  DiskReserve(ObjectStore store) {
    this.store = store;
  }

  /** Writes the file if it is absent and there is room. Only a local disk has one. */
  public void fill() {
    if (!store.hasFolders() || store.isRemote() || store.isInMemory()) {
      return;
    }
    try {
      if (store.size(KEY).isEmpty()) {
        // Random, since a file system that compresses would keep no room for zeros.
        byte[] content = new byte[BYTES];
        ThreadLocalRandom.current().nextBytes(content);
        store.put(KEY, content);
      }
    } catch (AnabranchException ignored) {
      // The next vacuum tries again.
    }
  }

  /** Deletes the file. False if there was none. */
  public boolean release() {
    boolean present = store.size(KEY).isPresent();
    if (present) {
      store.delete(KEY);
    }
    return present;
  }
}
