package dev.anabranch.storage.memory;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Remembers metadata that can be read again. All such caches of the process share one part of the
 * {@link MemoryBudget}, and the least recently used entry of any of them goes first. A cache needs
 * no closing: its entries go when its owner does.
 */
public final class HeapCache<K, V> {
  /** The map's node, our own, and a key such as a hash or a location. */
  private static final int ENTRY_BYTES = 320;

  private static final Pool POOL =
      MemoryBudget.register(MemoryBudget.CacheShare.METADATA, new Pool());

  /** A value, and the bytes of heap that it keeps alive. */
  public record Weighed<V>(V value, long bytes) {}

  private static final class Entry<V> {
    final V value;
    final long bytes;
    long lastUse;

    Entry(V value, long bytes) {
      this.value = value;
      this.bytes = bytes;
    }
  }

  private final String name;

  // The pool's lock guards all caches.
  private final Map<K, Entry<V>> coldestFirst = new LinkedHashMap<>(16, 0.75f, true);
  private long bytes;
  private long hits;
  private long misses;

  /** Caches of one {@code name} are reported together. */
  public HeapCache(String name) {
    this.name = name;
    synchronized (POOL) {
      POOL.caches.add(this);
    }
  }

  public @Nullable V find(K key) {
    synchronized (POOL) {
      Entry<V> entry = coldestFirst.get(key);
      if (entry == null) {
        misses++;
        return null;
      }
      hits++;
      entry.lastUse = ++POOL.clock;
      return entry.value;
    }
  }

  /** Does not count as a use. */
  public boolean contains(K key) {
    synchronized (POOL) {
      return coldestFirst.containsKey(key);
    }
  }

  /** Two threads may load one value at once: a loader holds no lock, and may use the cache. */
  public V get(K key, Function<K, Weighed<V>> load) {
    V known = find(key);
    if (known != null) {
      return known;
    }
    Weighed<V> loaded = load.apply(key);
    put(key, loaded.value(), loaded.bytes());
    return loaded.value();
  }

  /** Keeps the value, unless it alone is more than there is room for. */
  public void put(K key, V value, long valueBytes) {
    Entry<V> entry = new Entry<>(value, ENTRY_BYTES + valueBytes);
    synchronized (POOL) {
      Entry<V> old = coldestFirst.remove(key);
      add(old == null ? 0 : -old.bytes);
      if (entry.bytes <= POOL.room()) {
        entry.lastUse = ++POOL.clock;
        coldestFirst.put(key, entry);
        add(entry.bytes);
        POOL.trim();
      }
    }
    MemoryBudget.trimCaches();
  }

  public void clear() {
    synchronized (POOL) {
      coldestFirst.clear();
      add(-bytes);
    }
  }

  private void add(long more) {
    bytes += more;
    POOL.add(more);
  }

  private long coldestUse() {
    return coldestFirst.isEmpty()
        ? Long.MAX_VALUE
        : coldestFirst.values().iterator().next().lastUse;
  }

  private void evictColdest() {
    Iterator<Entry<V>> entries = coldestFirst.values().iterator();
    add(-entries.next().bytes);
    entries.remove();
  }

  private static final class Pool implements CachePool {
    final Set<HeapCache<?, ?>> caches = Collections.newSetFromMap(new WeakHashMap<>());
    long clock;

    /** Includes caches that were collected since the last {@link #recount}. */
    volatile long used;

    synchronized void add(long more) {
      used += more;
    }

    long room() {
      return MemoryBudget.roomFor(MemoryBudget.CacheShare.METADATA);
    }

    @Override
    public long heapBytes() {
      return used;
    }

    /** Returns the caches that are alive, which stay so while the caller holds the list. */
    private List<HeapCache<?, ?>> recount() {
      List<HeapCache<?, ?>> live = new ArrayList<>(caches);
      used = live.stream().mapToLong(cache -> cache.bytes).sum();
      return live;
    }

    @Override
    public synchronized void trim() {
      long room = room();
      if (used > room) {
        List<HeapCache<?, ?>> live = recount();
        while (used > room) {
          Collections.min(live, Comparator.comparingLong(HeapCache::coldestUse)).evictColdest();
        }
      }
    }

    @Override
    public synchronized List<MemoryUsage> usage() {
      Map<String, List<HeapCache<?, ?>>> byName = new TreeMap<>();
      for (HeapCache<?, ?> cache : recount()) {
        byName.computeIfAbsent(cache.name, name -> new ArrayList<>()).add(cache);
      }
      List<MemoryUsage> parts = new ArrayList<>();
      byName.forEach(
          (name, alike) ->
              parts.add(
                  new MemoryUsage(
                      name,
                      alike.stream().mapToLong(cache -> cache.bytes).sum(),
                      MemoryBudget.CacheShare.METADATA.limit(),
                      alike.stream().mapToLong(cache -> cache.coldestFirst.size()).sum(),
                      alike.stream().mapToLong(cache -> cache.hits).sum(),
                      alike.stream().mapToLong(cache -> cache.misses).sum())));
      return parts;
    }
  }
}
