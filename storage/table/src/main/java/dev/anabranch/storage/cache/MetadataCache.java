package dev.anabranch.storage.cache;

import dev.anabranch.storage.memory.HeapCache;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** What was read from files, of several classes, within the memory budget. */
public final class MetadataCache {

  /** Names a value of one class. Keys are records of what determines the value. */
  @SuppressWarnings("UnusedTypeParameter")
  public interface Key<V> {}

  private final HeapCache<Key<?>, Object> entries;

  public MetadataCache(String name) {
    this.entries = new HeapCache<>(name);
  }

  public boolean contains(Key<?> key) {
    return entries.contains(key);
  }

  /** Two threads may load one value at once: a loader holds no lock, and may use the cache. */
  @SuppressWarnings("unchecked")
  public <V> V get(Key<V> key, Supplier<V> load, ToLongFunction<V> bytes) {
    return (V)
        entries.get(
            key,
            absent -> {
              V value = load.get();
              return new HeapCache.Weighed<>(value, bytes.applyAsLong(value));
            });
  }

  @SuppressWarnings("unchecked")
  public <V> @Nullable V find(Key<V> key) {
    return (V) entries.find(key);
  }

  public <V> void put(Key<V> key, V value, long bytes) {
    entries.put(key, value, bytes);
  }

  public void clear() {
    entries.clear();
  }
}
