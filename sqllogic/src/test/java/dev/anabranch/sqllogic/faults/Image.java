package dev.anabranch.sqllogic.faults;

import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.object.ObjectStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Every file of a store at one moment. */
public record Image(Map<String, byte[]> files) {
  private static final String HINT = "log/hint";

  public static Image of(ObjectStore store) {
    Map<String, byte[]> files = new TreeMap<>();
    keys(store).forEach(key -> files.put(key, store.read(key)));
    return new Image(files);
  }

  private static List<String> keys(ObjectStore store) {
    try (Stream<ObjectStore.Listed> all = store.list("")) {
      return all.map(ObjectStore.Listed::key).toList();
    }
  }

  public MemoryStore inMemory() {
    MemoryStore store = new MemoryStore();
    files.forEach(store::put);
    return store;
  }

  /** Takes the store back to this moment. Only the hint ever changes under its name. */
  void restore(ObjectStore store) {
    Map<String, byte[]> absent = new HashMap<>(files);
    for (String key : keys(store)) {
      if (key.equals(HINT) || absent.remove(key) == null) {
        store.delete(key);
      }
    }
    absent.forEach(store::put);
  }
}
