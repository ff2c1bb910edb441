package dev.anabranch.storage.object;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.object.ObjectStore.Listed;
import dev.anabranch.storage.object.ObjectStore.Reader;

/** Holds a reader to one version, in a store that has no conditional read. */
record PinnedReader(ObjectStore store, Listed listed, Reader reader) implements Reader {
  static Reader open(ObjectStore store, Listed listed) {
    try {
      return new PinnedReader(store, listed, store.open(listed.key()));
    } catch (AnabranchException e) {
      requireUnchanged(store, listed);
      throw e;
    }
  }

  /** The check comes last: a version that is still there after the read was there all through. */
  @Override
  public void readFully(long position, byte[] target, int offset, int length) {
    try {
      reader.readFully(position, target, offset, length);
    } catch (AnabranchException e) {
      requireUnchanged(store, listed);
      throw e;
    }
    requireUnchanged(store, listed);
  }

  private static void requireUnchanged(ObjectStore store, Listed listed) {
    if (store
        .describe(listed.key())
        .filter(now -> now.version().equals(listed.version()))
        .isEmpty()) {
      throw StoreErrors.changed(store.locationOf(listed.key()));
    }
  }

  @Override
  public void close() {
    reader.close();
  }
}
