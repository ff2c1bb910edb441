package dev.anabranch.storage.commit;

import dev.anabranch.storage.memory.HeapCache;
import dev.anabranch.storage.memory.HeapCache.Weighed;
import dev.anabranch.storage.metadata.Load;
import dev.anabranch.storage.metadata.Loads;
import dev.anabranch.storage.object.ObjectStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads and writes a table's load history, which is kept in segments as in an LSM tree. Each
 * segment is more than twice as large as the next, so n loads take at most log n files, and each
 * load is rewritten about log n times.
 */
public final class LoadStore {
  private static final int MAX_RECENT = 16;

  private final HashedFolder folder;
  private final HeapCache<String, Map<String, Load>> cache = new HeapCache<>("load records");

  record Stored(Map<String, Load> loads) {}

  public LoadStore(ObjectStore store) {
    this.folder = new HashedFolder(store, "loads");
  }

  /** Takes over a segment of another warehouse. */
  public void copy(Loads.Segment segment, LoadStore source) {
    folder.write(source.folder.read(new Hash(segment.hash())));
  }

  /** The latest load of each source. */
  public Map<String, Load> read(Loads loads) {
    Map<String, Load> all = new HashMap<>();
    loads.segments().forEach(segment -> all.putAll(read(segment)));
    all.putAll(loads.recent());
    return all;
  }

  private Map<String, Load> read(Loads.Segment segment) {
    Hash hash = new Hash(segment.hash());
    return cache.get(
        segment.hash(),
        key -> {
          byte[] json = folder.read(hash);
          return new Weighed<>(
              Json.read(json, Stored.class, folder.locationOf(hash)).loads(), Json.heapBytes(json));
        });
  }

  /** Flushes the recent loads to a segment, if they are too many to keep in a catalog entry. */
  public Loads save(Loads loads) {
    if (loads.recent().size() <= MAX_RECENT) {
      return loads;
    }
    List<Loads.Segment> segments = new ArrayList<>(loads.segments());
    Map<String, Load> newest = new HashMap<>(loads.recent());
    while (!segments.isEmpty() && segments.get(segments.size() - 1).size() <= 2L * newest.size()) {
      read(segments.remove(segments.size() - 1)).forEach(newest::putIfAbsent);
    }
    byte[] json = Json.write(new Stored(newest));
    String hash = folder.write(json).hex();
    cache.put(hash, newest, Json.heapBytes(json));
    segments.add(new Loads.Segment(hash, newest.size()));
    return new Loads(List.copyOf(segments), Map.of());
  }
}
