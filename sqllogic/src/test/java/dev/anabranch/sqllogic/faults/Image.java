package dev.anabranch.sqllogic.faults;

import dev.anabranch.storage.log.LogLayout;
import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.object.ObjectStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Every file of a store at one moment. */
public record Image(Map<String, byte[]> files) {
  public static Image of(ObjectStore store) {
    Map<String, byte[]> files = new TreeMap<>();
    list(store).forEach(file -> files.put(file.key(), store.read(file.key())));
    return new Image(files);
  }

  private static List<ObjectStore.Listed> list(ObjectStore store) {
    try (Stream<ObjectStore.Listed> all = store.list("")) {
      return all.toList();
    }
  }

  public MemoryStore inMemory() {
    MemoryStore store = new MemoryStore();
    files.forEach(store::put);
    return store;
  }

  static void clear(ObjectStore store) {
    list(store).forEach(file -> store.delete(file.key()));
  }

  /**
   * Takes back a store that is empty, or went on from this image. Only the log's files change, and
   * records only shrink. Another image's record may have the same size, so {@link #clear} it first.
   */
  void restore(ObjectStore store) {
    Map<String, byte[]> absent = new HashMap<>(files);
    for (ObjectStore.Listed file : list(store)) {
      byte[] content = files.get(file.key());
      if (content == null) {
        store.delete(file.key());
      } else if (content.length == file.size() && !file.key().equals(LogLayout.HINT)) {
        absent.remove(file.key());
      }
    }
    absent.forEach(store::put);
  }
}
