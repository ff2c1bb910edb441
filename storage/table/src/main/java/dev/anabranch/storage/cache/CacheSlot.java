package dev.anabranch.storage.cache;

import java.lang.ref.WeakReference;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A short cut to one entry of a {@link MetadataCache}, which costs no hashing and no lock. It holds
 * the value weakly, so the cache still decides how long that lives. Threads share it.
 */
public final class CacheSlot<V> {
  /** About one use in this many is reported to the cache, which keeps a hot value there. */
  private static final int USES_PER_TOUCH = 64;

  private final MetadataCache cache;
  private final MetadataCache.Key<V> key;
  private final ToLongFunction<V> bytes;
  private volatile @Nullable WeakReference<V> known;

  public CacheSlot(MetadataCache cache, MetadataCache.Key<V> key, ToLongFunction<V> bytes) {
    this.cache = cache;
    this.key = key;
    this.bytes = bytes;
  }

  public @Nullable V find() {
    WeakReference<V> reference = known;
    V value = reference == null ? null : reference.get();
    if (value != null && ThreadLocalRandom.current().nextInt(USES_PER_TOUCH) != 0) {
      return value;
    }
    V cached = cache.find(key);
    if (cached == null && value != null) {
      return put(value);
    }
    if (cached != value) {
      known = new WeakReference<>(cached);
    }
    return cached;
  }

  /** Returns the value. */
  public V put(V value) {
    cache.put(key, value, bytes.applyAsLong(value));
    known = new WeakReference<>(value);
    return value;
  }
}
