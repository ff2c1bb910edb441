package dev.anabranch.storage.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** Footers, manifests and the like, within a share of the heap. */
public final class MetadataCache {
  /** Names a value of one class. Keys are records of what determines the value. */
  @SuppressWarnings("UnusedTypeParameter")
  public interface Key<V> {}

  private record Weighed(Object value, int bytes) {}

  private final Cache<Key<?>, Weighed> entries =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(Runtime.getRuntime().maxMemory() / 16)
          .<Key<?>, Weighed>weigher((key, entry) -> entry.bytes())
          .build();

  public boolean contains(Key<?> key) {
    return entries.asMap().containsKey(key);
  }

  /** Two threads may load one value at once: a loader holds no lock, and may use the cache. */
  @SuppressWarnings("unchecked")
  public <V> V get(Key<V> key, Supplier<V> load, ToLongFunction<V> bytes) {
    Weighed entry = entries.getIfPresent(key);
    if (entry != null) {
      return (V) entry.value();
    }
    V value = load.get();
    entries.put(
        key, new Weighed(value, (int) Math.min(Integer.MAX_VALUE, 256 + bytes.applyAsLong(value))));
    return value;
  }
}
