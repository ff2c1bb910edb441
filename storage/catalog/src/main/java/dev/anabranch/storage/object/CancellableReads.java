package dev.anabranch.storage.object;

import java.util.Optional;
import java.util.function.Predicate;

/**
 * Lets a statement stop while a remote store keeps it waiting. Writes are seen through: one that
 * was left behind could land after the statement had cleaned up.
 */
final class CancellableReads extends ForwardingStore {
  CancellableReads(ObjectStore target) {
    super(target);
  }

  @Override
  public Optional<byte[]> find(String key) {
    return IoPool.cancellably(() -> super.find(key));
  }

  @Override
  public Optional<Listed> describe(String key) {
    return IoPool.cancellably(() -> super.describe(key));
  }

  @Override
  public FolderListing listFolder(String prefix, Predicate<String> wanted) {
    return IoPool.cancellably(() -> super.listFolder(prefix, wanted));
  }

  @Override
  public Reader open(String key) {
    return new CancellableReader(super.open(key));
  }

  @Override
  public Reader open(Listed version) {
    return new CancellableReader(super.open(version));
  }

  private record CancellableReader(Reader reader) implements Reader {
    /**
     * A read that is left behind may still fill the target, which a failed statement never uses.
     */
    @Override
    public void readFully(long position, byte[] target, int offset, int length) {
      IoPool.cancellably(
          () -> {
            reader.readFully(position, target, offset, length);
            return true;
          });
    }

    @Override
    public void close() {
      reader.close();
    }
  }
}
