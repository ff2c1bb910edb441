package dev.anabranch.storage.cache;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.memory.CachePool;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.memory.MemoryBudget.CacheShare;
import dev.anabranch.storage.memory.MemoryUsage;
import dev.anabranch.storage.parquet.Projection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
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
 *
 * <p>A hit takes no lock. It only stamps its entry, which is filed under the new stamp when an
 * eviction comes upon it.
 */
final class ColumnPool implements CachePool {
  static final ColumnPool SHARED = MemoryBudget.register(CacheShare.COLUMNS, new ColumnPool());

  private static final int MAX_REMEMBERED_MISSES = 1 << 14;
  private static final int ENTRY_BYTES = 512;

  /** Stored instead of a miss's time, for a column that proved too large to decode whole. */
  private static final long TOO_LARGE = -1;

  /**
   * Some rows of a file: a row group, or one page of it.
   *
   * @param plain whether it is the copy for {@linkplain PlainArrays applications}
   */
  record Key(
      ColumnCache owner, String file, long firstRow, int rows, Projection column, boolean plain) {
    Key(ColumnCache owner, String file, long firstRow, int rows, Projection column) {
      this(owner, file, firstRow, rows, column, false);
    }

    Key asPlain() {
      return new Key(owner, file, firstRow, rows, column, true);
    }
  }

  /** Whoever has kept an entry may pin it again without the pool's lock, until it is freed. */
  static final class Entry {
    final long firstRow;
    private final Key key;
    private final ColumnCache owner;
    private final long heapBytes;
    private final long bytes;

    /** The pins, and one more while it is resident. At 0 it is freed for good. */
    private final AtomicInteger holders = new AtomicInteger(1);

    private volatile @Nullable CachedColumn column;

    /** Whether a look-up has pinned it since it was stamped. Those are too many to count. */
    private volatile boolean touched;

    private volatile long lastUse;

    /** Its place in the pool's order: what {@link #lastUse} was when it was filed. */
    private long filedAt;

    private Entry(Key key, CachedColumn column) {
      this.key = key;
      this.firstRow = key.firstRow();
      this.column = column;
      this.owner = key.owner();
      this.heapBytes = column.heapBytes() + ENTRY_BYTES;
      this.bytes = heapBytes + column.nativeBytes();
    }

    /** Only while it is pinned. */
    CachedColumn column() {
      return requireNonNull(column);
    }

    boolean tryPin() {
      if (!touched) {
        touched = true;
      }
      return hold();
    }

    private boolean hold() {
      for (int held = holders.get(); held > 0; held = holders.get()) {
        if (holders.compareAndSet(held, held + 1)) {
          return true;
        }
      }
      return false;
    }

    private void release() {
      if (holders.decrementAndGet() == 0) {
        column().close();
        column = null;
      }
    }

    /** Of a resident entry. */
    private boolean isIdle() {
      return holders.get() == 1;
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
  private final Map<Key, Entry> resident = new ConcurrentHashMap<>();
  private final NavigableMap<Long, Entry> coldestFirst = new TreeMap<>();

  /** Keyed by hash, so that it keeps no key alive. A collision only misjudges one admission. */
  private final Map<Integer, Long> lastMisses = new LinkedHashMap<>();

  private long capacity;
  private long used;
  private volatile long heapUsed;
  private final AtomicLong clock = new AtomicLong();
  private final LongAdder hits = new LongAdder();
  private final LongAdder misses = new LongAdder();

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

  boolean contains(Key key) {
    return resident.containsKey(key);
  }

  /** The entry, pinned, if there is one. */
  @Nullable Entry find(Key key) {
    Entry entry = resident.get(key);
    if (entry == null || !entry.hold()) {
      misses.increment();
      return null;
    }
    hits.increment();
    entry.lastUse = clock.incrementAndGet();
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
    noteMiss(key, clock.incrementAndGet());
    Predicate<Entry> isVictim =
        fitsOwner
            ? entry -> bytes > capacity - used || entry.isHeavyOnHeap()
            : entry -> entry.owner == key.owner();
    return lastMiss != null && bytes <= account.capacity / 2 && lastMiss > coldestUse(isVictim);
  }

  /** Notes a miss, and tells whether the key has had one lately. */
  synchronized boolean missesAgain(Key key) {
    boolean again = lastMisses.containsKey(key.hashCode());
    if (!again) {
      noteMiss(key, clock.incrementAndGet());
    }
    return again;
  }

  private long coldestUse(Predicate<Entry> among) {
    long now = clock.get();
    for (Entry entry = after(0, now); entry != null; entry = after(entry.filedAt, now)) {
      if (among.test(entry)) {
        return entry.lastUse;
      }
    }
    return 0;
  }

  /**
   * The next entry in the order of use. One that was used since it was filed moves to its place,
   * unless that was after {@code now}: a walk must end, however busy the readers are.
   */
  private @Nullable Entry after(long place, long now) {
    for (Map.Entry<Long, Entry> next = coldestFirst.higherEntry(place);
        next != null;
        next = coldestFirst.higherEntry(place)) {
      Entry entry = next.getValue();
      if (entry.filedAt > now) {
        return entry;
      } else if (entry.touched) {
        entry.touched = false;
        entry.lastUse = clock.incrementAndGet();
      }
      long use = entry.lastUse;
      if (use <= entry.filedAt) {
        return entry;
      }
      coldestFirst.remove(entry.filedAt);
      file(entry, use);
    }
    return null;
  }

  private void file(Entry entry, long use) {
    entry.filedAt = use;
    coldestFirst.put(use, entry);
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
    Entry entry = new Entry(key, column);
    Account account = accounts.get(key.owner());
    long heapLeft = heapRoom() - entry.heapBytes;
    if (account == null
        || entry.bytes > account.capacity
        || heapLeft < 0
        || resident.containsKey(key)) {
      return entry;
    }
    BooleanSupplier ownerIsFull = () -> account.used + entry.bytes > account.capacity;
    BooleanSupplier poolIsFull = () -> used + entry.bytes > capacity;
    evict(ownerIsFull, other -> other.isIdle() && other.owner == key.owner());
    evict(poolIsFull, Entry::isIdle);
    trimHeapTo(heapLeft);
    if (!ownerIsFull.getAsBoolean() && !poolIsFull.getAsBoolean() && heapUsed <= heapLeft) {
      entry.holders.incrementAndGet();
      entry.lastUse = clock.incrementAndGet();
      count(entry, 1);
      file(entry, entry.lastUse);
      resident.put(key, entry);
    }
    return entry;
  }

  void unpin(Entry entry) {
    entry.release();
    if (heapUsed > heapRoom()) {
      trim();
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
      evict(() -> heapUsed > limit, entry -> entry.isIdle() && entry.isHeavyOnHeap());
      evict(() -> heapUsed > limit, Entry::isIdle);
    }
  }

  private void evict(BooleanSupplier more, Predicate<Entry> among) {
    long now = clock.get();
    for (long place = 0; more.getAsBoolean(); ) {
      Entry entry = after(place, now);
      if (entry == null) {
        return;
      }
      place = entry.filedAt;
      if (among.test(entry)) {
        coldestFirst.remove(place);
        resident.remove(entry.key);
        count(entry, -1);
        entry.release();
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
            hits.sum(),
            misses.sum()));
  }
}
