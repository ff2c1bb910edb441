package dev.anabranch.storage.cache;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.memory.CachePool;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.memory.MemoryBudget.CacheShare;
import dev.anabranch.storage.memory.MemoryUsage;
import dev.anabranch.storage.parquet.Projection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The decoded columns of all warehouses of the process. Each warehouse stays within its own
 * capacity, and all together within the largest of those. What they hold on the heap also stays
 * within the memory budget. A column that is being read is pinned, and is not freed until its last
 * reader lets go.
 *
 * <p>Once full, it takes a column only if that was asked for twice since the coldest resident was
 * last used. So scanning a table that does not fit neither flushes the cache nor pays for filling
 * it.
 */
final class ColumnPool implements CachePool {
  static final ColumnPool SHARED = MemoryBudget.register(CacheShare.COLUMNS, new ColumnPool());

  private static final int MAX_REMEMBERED_MISSES = 1 << 14;
  private static final int ENTRY_BYTES = 512;

  /** Stored instead of a miss's time, for a column that proved too large to decode whole. */
  private static final long TOO_LARGE = -1;

  record Key(ColumnCache owner, String file, long firstRow, Projection column) {}

  /** Guarded by the pool, but for the column. */
  static final class Entry {
    final CachedColumn column;
    private final ColumnCache owner;
    private final long heapBytes;
    private final long bytes;
    private long lastUse;
    private int pins = 1;
    private boolean resident;

    private Entry(ColumnCache owner, CachedColumn column) {
      this.column = column;
      this.owner = owner;
      this.heapBytes = column.heapBytes() + ENTRY_BYTES;
      this.bytes = heapBytes + column.nativeBytes();
    }

    /** Whether evicting it frees heap enough to be worth what is lost off the heap. */
    private boolean isHeavyOnHeap() {
      return heapBytes >= bytes / 8;
    }
  }

  private static final class Account {
    final long capacity;
    long used;

    Account(long capacity) {
      this.capacity = capacity;
    }
  }

  private final Map<ColumnCache, Account> accounts = new HashMap<>();
  private final Map<Key, Entry> coldestFirst = new LinkedHashMap<>(16, 0.75f, true);

  /** Keyed by hash, so that it keeps no key alive. A collision only misjudges one admission. */
  private final Map<Integer, Long> lastMisses = new LinkedHashMap<>();

  private long capacity;
  private long used;
  private volatile long heapUsed;
  private long clock;
  private long hits;
  private long misses;

  synchronized void open(ColumnCache owner, long ownCapacity) {
    accounts.put(owner, new Account(ownCapacity));
    capacity = Math.max(capacity, ownCapacity);
  }

  /** Frees the owner's columns. Those that are being read go when they are unpinned. */
  synchronized void close(ColumnCache owner) {
    evict(() -> true, entry -> entry.owner == owner);
    accounts.remove(owner);
    capacity = accounts.values().stream().mapToLong(account -> account.capacity).max().orElse(0);
    evict(() -> used > capacity, entry -> true);
    if (accounts.isEmpty()) {
      lastMisses.clear();
    }
  }

  synchronized long usedBy(ColumnCache owner) {
    Account account = accounts.get(owner);
    return account == null ? 0 : account.used;
  }

  synchronized boolean contains(Key key) {
    return coldestFirst.containsKey(key);
  }

  /** The entry, pinned, if there is one. */
  synchronized @Nullable Entry find(Key key) {
    Entry entry = coldestFirst.get(key);
    if (entry == null) {
      misses++;
    } else {
      hits++;
      entry.pins++;
      entry.lastUse = ++clock;
    }
    return entry;
  }

  /** After a miss: whether a column of about this size is worth decoding whole. */
  synchronized boolean wants(Key key, long bytes, long heapBytes) {
    Account account = accounts.get(key.owner());
    Long lastMiss = lastMisses.get(key.hashCode());
    long heapRoom = heapRoom();
    if (account == null || heapBytes > heapRoom || (lastMiss != null && lastMiss == TOO_LARGE)) {
      return false;
    }
    boolean fitsOwner = bytes <= account.capacity - account.used;
    if (fitsOwner && bytes <= capacity - used && heapBytes <= heapRoom - heapUsed) {
      return true;
    }
    noteMiss(key, ++clock);
    Predicate<Entry> isVictim =
        fitsOwner
            ? entry -> bytes > capacity - used || entry.isHeavyOnHeap()
            : entry -> entry.owner == key.owner();
    return lastMiss != null && bytes <= account.capacity / 2 && lastMiss > coldestUse(isVictim);
  }

  private long coldestUse(Predicate<Entry> among) {
    for (Entry entry : coldestFirst.values()) {
      if (among.test(entry)) {
        return entry.lastUse;
      }
    }
    return 0;
  }

  synchronized void noteTooLarge(Key key) {
    noteMiss(key, TOO_LARGE);
  }

  private void noteMiss(Key key, long time) {
    lastMisses.remove(key.hashCode());
    lastMisses.put(key.hashCode(), time);
    if (lastMisses.size() > MAX_REMEMBERED_MISSES) {
      lastMisses.remove(lastMisses.keySet().iterator().next());
    }
  }

  /** Returns the column as a pinned entry, whether or not there was room to keep it. */
  synchronized Entry add(Key key, CachedColumn column) {
    Entry entry = new Entry(key.owner(), column);
    Account account = accounts.get(key.owner());
    long heapLeft = heapRoom() - entry.heapBytes;
    if (account == null
        || entry.bytes > account.capacity
        || heapLeft < 0
        || coldestFirst.containsKey(key)) {
      return entry;
    }
    BooleanSupplier ownerIsFull = () -> account.used + entry.bytes > account.capacity;
    BooleanSupplier poolIsFull = () -> used + entry.bytes > capacity;
    evict(ownerIsFull, other -> other.pins == 0 && other.owner == key.owner());
    evict(poolIsFull, other -> other.pins == 0);
    trimHeapTo(heapLeft);
    if (!ownerIsFull.getAsBoolean() && !poolIsFull.getAsBoolean() && heapUsed <= heapLeft) {
      entry.resident = true;
      entry.lastUse = ++clock;
      count(entry, 1);
      coldestFirst.put(key, entry);
    }
    return entry;
  }

  synchronized void unpin(Entry entry) {
    if (--entry.pins == 0) {
      if (entry.resident) {
        trim();
      } else {
        entry.column.close();
      }
    }
  }

  private static long heapRoom() {
    return MemoryBudget.roomFor(CacheShare.COLUMNS);
  }

  @Override
  public long heapBytes() {
    return heapUsed;
  }

  @Override
  public synchronized void trim() {
    trimHeapTo(heapRoom());
  }

  private void trimHeapTo(long limit) {
    if (heapUsed > limit) {
      evict(() -> heapUsed > limit, entry -> entry.pins == 0 && entry.isHeavyOnHeap());
      evict(() -> heapUsed > limit, entry -> entry.pins == 0);
    }
  }

  private void evict(BooleanSupplier more, Predicate<Entry> among) {
    for (Iterator<Entry> entries = coldestFirst.values().iterator();
        more.getAsBoolean() && entries.hasNext(); ) {
      Entry entry = entries.next();
      if (among.test(entry)) {
        entries.remove();
        count(entry, -1);
        entry.resident = false;
        if (entry.pins == 0) {
          entry.column.close();
        }
      }
    }
  }

  private synchronized void count(Entry entry, int sign) {
    requireNonNull(accounts.get(entry.owner)).used += sign * entry.bytes;
    used += sign * entry.bytes;
    heapUsed += sign * entry.heapBytes;
  }

  @Override
  public synchronized List<MemoryUsage> usage() {
    return List.of(
        new MemoryUsage("columns on the heap", heapUsed, CacheShare.COLUMNS.limit()),
        new MemoryUsage(
            "columns off the heap",
            used - heapUsed,
            capacity,
            (long) coldestFirst.size(),
            hits,
            misses));
  }
}
