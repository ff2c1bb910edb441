package dev.anabranch.storage.commit;

import dev.anabranch.storage.commit.HashedObjects.Found;
import dev.anabranch.storage.commit.HashedObjects.Kind;
import dev.anabranch.storage.memory.HeapCache;
import java.util.function.BiFunction;

/** The decoded objects of one kind. */
final class ObjectCache<V> {
  private record Cached<V>(V value, Runnable keepHints) {}

  private final HashedObjects objects;
  private final Kind kind;
  private final BiFunction<Hash, Found, V> decode;
  private final HeapCache<Hash, Cached<V>> cache;

  ObjectCache(String name, HashedObjects objects, Kind kind, BiFunction<Hash, Found, V> decode) {
    this.objects = objects;
    this.kind = kind;
    this.decode = decode;
    this.cache = new HeapCache<>(name);
  }

  V read(Hash hash) {
    Cached<V> cached = cache.find(hash);
    if (cached == null) {
      Found found = objects.read(kind, hash);
      cached = new Cached<>(decode.apply(hash, found), found.keepHints());
      cache.put(hash, cached, Json.heapBytes(found.content()));
    }
    cached.keepHints().run();
    return cached.value();
  }

  /** If the batch is never stored, the entry is harmless: nothing that was stored leads to it. */
  void put(Hash hash, V value, byte[] json, ObjectBatch batch) {
    cache.put(hash, new Cached<>(value, batch.keepHints()), Json.heapBytes(json));
  }
}
