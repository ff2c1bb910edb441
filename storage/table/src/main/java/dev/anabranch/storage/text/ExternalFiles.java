package dev.anabranch.storage.text;

import dev.anabranch.storage.config.LocalPaths;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.glob.FileGlob;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStores;
import java.util.List;

/** The files that a path, a folder or a glob names, on any store, in the order of their names. */
public record ExternalFiles(FileGlob glob, ObjectStore store, List<ExternalFile> files)
    implements AutoCloseable {
  /** Lists them, and reads none. */
  public static ExternalFiles find(String pattern, Settings settings) {
    settings.requireExternalAccess();
    FileGlob glob = FileGlob.parse(LocalPaths.resolve(pattern));
    ObjectStore store = ObjectStores.open(glob.folder(), settings);
    try {
      return new ExternalFiles(
          glob,
          store,
          glob.find(store).stream().map(listed -> new ExternalFile(store, listed)).toList());
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
  }

  /** The file's path from the folder that was named, or that the glob starts in. */
  public String nameOf(ExternalFile file) {
    String key = file.listed().key();
    return key.startsWith(glob.rest() + "/") ? key.substring(glob.rest().length() + 1) : key;
  }

  @Override
  public void close() {
    store.close();
  }
}
