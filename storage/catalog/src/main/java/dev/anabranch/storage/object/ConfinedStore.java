package dev.anabranch.storage.object;

import dev.anabranch.storage.error.SqlState;
import java.nio.file.Files;
import java.nio.file.Path;

/** A folder on a disk that others control, and whose symbolic links must not lead out of it. */
public final class ConfinedStore extends ForwardingStore {
  private final Path root;

  public ConfinedStore(ObjectStore disk) {
    super(disk);
    this.root = ObjectStores.path(disk.root());
  }

  @Override
  protected ObjectStore storeOf(String key) {
    Path path = root.resolve(ObjectStores.path(StoreErrors.checkKey(key)));
    for (; path != null && !path.equals(root); path = path.getParent()) {
      if (Files.isSymbolicLink(path)) {
        throw SqlState.NOT_PERMITTED.error(
            "%s is a symbolic link, which could lead out of the remote. Put the file or folder itself there.",
            path);
      }
    }
    return super.storeOf(key);
  }
}
