package dev.anabranch.storage.memory;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Remembers metadata that can be read again. All such caches of the process share one part of the
 * {@link MemoryBudget}. A cache needs no closing: its entries go when its owner does.
 *
 * <p>Eviction is by second chance (CLOCK), so that a hit takes no lock: the oldest entry of any
 * cache goes first, unless it was used since it was last looked at.
 */
public final class HeapCache<K, V> {
  /** The nodes of the map and the queue, our own, and a key such as a hash or a location. */
  private static final int ENTRY_BYTES = 320;

  /** A full pool frees this part of its room at once, so that few puts have to evict. */
  private static final int EVICTED_PART = 64;

  private static final Pool POOL =
      MemoryBudget.register(MemoryBudget.CacheShare.METADATA, new Pool());

  /** A value, and the bytes of heap that it keeps alive. */
  public record Weighed<V>(V value, long bytes) {}

  private static final class Entry<K, V> {
    final K key;
    final V value;
    final long bytes;
    long queuedAt;
    @Nullable Entry<K, V> older;
    @Nullable Entry<K, V> newer;

    /** A lost update only changes which entry goes first. */
    boolean used;

    Entry(K key, V value, long bytes) {
      this.key = key;
      this.value = value;
      this.bytes = bytes;
    }
  }

  private final String name;
  private final int mostEntries;
  private final Map<K, Entry<K, V>> entries = new ConcurrentHashMap<>();
  private final LongAdder hits = new LongAdder();
  private final LongAdder misses = new LongAdder();

  // The pool's lock guards these, and all changes to the map.
  private @Nullable Entry<K, V> oldest;
  private @Nullable Entry<K, V> newest;
  private int size;
  private long bytes;

  /** Caches of one {@code name} are reported together. */
  public HeapCache(String name) {
    this(name, Integer.MAX_VALUE);
  }

  /** For a cache whose keys may never come again, and which must not crowd out the others. */
  public HeapCache(String name, int mostEntries) {
    this.name = name;
    this.mostEntries = mostEntries;
    synchronized (POOL) {
      POOL.caches.add(this);
    }
  }

  public @Nullable V find(K key) {
    Entry<K, V> entry = entries.get(key);
    if (entry == null) {
      misses.increment();
      return null;
    }
    hits.increment();
    if (!entry.used) {
      entry.used = true;
    }
    return entry.value;
  }

  /** Does not count as a use. */
  public boolean contains(K key) {
    return entries.containsKey(key);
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
    Entry<K, V> entry = new Entry<>(key, value, ENTRY_BYTES + valueBytes);
    synchronized (POOL) {
      long room = POOL.room();
      Entry<K, V> old = entry.bytes <= room ? entries.put(key, entry) : entries.remove(key);
      if (old != null) {
        dequeue(old);
      }
      if (entry.bytes <= room) {
        // Make room first, so that entries with a second chance cannot push the new one out.
        POOL.trimTo(room - entry.bytes);
        while (size >= mostEntries) {
          visitOldest();
        }
        enqueue(entry);
      }
    }
    MemoryBudget.trimCaches();
  }

  public void clear() {
    synchronized (POOL) {
      entries.clear();
      oldest = null;
      newest = null;
      size = 0;
      add(-bytes);
    }
  }

  private void enqueue(Entry<K, V> entry) {
    entry.queuedAt = ++POOL.clock;
    entry.older = newest;
    if (newest == null) {
      oldest = entry;
    } else {
      newest.newer = entry;
    }
    newest = entry;
    size++;
    add(entry.bytes);
  }

  private void dequeue(Entry<K, V> entry) {
    if (entry.older == null) {
      oldest = entry.newer;
    } else {
      entry.older.newer = entry.newer;
    }
    if (entry.newer == null) {
      newest = entry.older;
    } else {
      entry.newer.older = entry.older;
    }
    entry.older = null;
    entry.newer = null;
    size--;
    add(-entry.bytes);
  }

  private void add(long more) {
    bytes += more;
    POOL.add(more);
  }

  private long oldestQueuedAt() {
    return requireNonNull(oldest).queuedAt;
  }

  /** Evicts the oldest entry, or gives it its second chance. */
  private void visitOldest() {
    Entry<K, V> entry = requireNonNull(oldest);
    dequeue(entry);
    if (entry.used) {
      entry.used = false;
      enqueue(entry);
    } else {
      entries.remove(entry.key);
    }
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
    public void trim() {
      trimTo(room());
    }

    synchronized void trimTo(long room) {
      if (used <= room) {
        return;
      }
      Queue<HeapCache<?, ?>> byAge =
          new PriorityQueue<>(Comparator.comparingLong(HeapCache::oldestQueuedAt));
      recount().stream().filter(cache -> cache.size > 0).forEach(byAge::add);
      while (used > room - room / EVICTED_PART) {
        HeapCache<?, ?> cache = byAge.remove();
        cache.visitOldest();
        if (cache.size > 0) {
          byAge.add(cache);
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
                      alike.stream().mapToLong(cache -> cache.size).sum(),
                      alike.stream().mapToLong(cache -> cache.hits.sum()).sum(),
                      alike.stream().mapToLong(cache -> cache.misses.sum()).sum())));
      return parts;
    }
  }
}
