package dev.anabranch.storage.commit;

import dev.anabranch.storage.commit.HashedObjects.Found;
import dev.anabranch.storage.commit.HashedObjects.Kind;
import dev.anabranch.storage.memory.HeapCache;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The decoded objects of one kind. */
final class ObjectCache<V> {
  private static final int RECENT = 2048;

  private record Cached<V>(Hash hash, V value, Runnable keepHints) {}

  private final HashedObjects objects;
  private final Kind kind;
  private final BiFunction<Hash, Found, V> decode;
  private final HeapCache<Hash, Cached<V>> cache;

  /** The newest objects, each in a slot that its hash picks. Most are soon never used again. */
  private final AtomicReferenceArray<@Nullable Cached<V>> recent =
      new AtomicReferenceArray<>(RECENT);

  ObjectCache(String name, HashedObjects objects, Kind kind, BiFunction<Hash, Found, V> decode) {
    this.objects = objects;
    this.kind = kind;
    this.decode = decode;
    this.cache = new HeapCache<>(name);
  }

  V read(Hash hash) {
    Cached<V> cached = recent.get(slotOf(hash));
    if (cached == null || !cached.hash().equals(hash)) {
      cached = cache.find(hash);
    }
    if (cached == null) {
      Found found = objects.read(kind, hash);
      cached = new Cached<>(hash, decode.apply(hash, found), found.keepHints());
      cache.put(hash, cached, Json.heapBytes(found.content()));
    }
    cached.keepHints().run();
    return cached.value();
  }

  /** If the batch is never stored, the entry is harmless: nothing that was stored leads to it. */
  void put(Hash hash, V value, byte[] json, ObjectBatch batch) {
    cache.put(hash, new Cached<>(hash, value, batch.keepHints()), Json.heapBytes(json));
  }

  /** The same for a small object that is cheap to read again, and is to push nothing else out. */
  void putBriefly(Hash hash, V value, ObjectBatch batch) {
    recent.set(slotOf(hash), new Cached<>(hash, value, batch.keepHints()));
  }

  private static int slotOf(Hash hash) {
    return hash.hashCode() & (RECENT - 1);
  }
}
