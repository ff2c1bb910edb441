package dev.anabranch.storage.cache;

import dev.anabranch.storage.parquet.Projection;
import dev.anabranch.storage.parquet.RowGroup;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decoded columns by file and row group, within a number of bytes. A column that is being read is
 * pinned, and is not freed until its last reader lets go.
 *
 * <p>Once full, it takes a column only if that was asked for twice since the coldest resident was
 * last used. So scanning a table that does not fit neither flushes the cache nor pays for filling
 * it.
 */
public final class ColumnCache implements AutoCloseable {
  private static final int MAX_REMEMBERED_MISSES = 1 << 14;
  private static final int ENTRY_OVERHEAD = 512;

  record Key(String file, long firstRow, Projection column) {}

  /** Guarded by the cache, but for the column. */
  static final class Entry {
    final CachedColumn column;
    private final long bytes;
    private long lastUse;
    private int pins = 1;
    private boolean resident;

    private Entry(CachedColumn column) {
      this.column = column;
      this.bytes = column.retainedBytes() + ENTRY_OVERHEAD;
    }
  }

  private final Map<Key, Entry> coldestFirst = new LinkedHashMap<>(16, 0.75f, true);
  private final Map<Key, Long> lastMisses = new LinkedHashMap<>();
  private long capacity;
  private long used;
  private long clock;

  public ColumnCache(long capacity) {
    this.capacity = capacity;
  }

  public synchronized long usedBytes() {
    return used;
  }

  public synchronized boolean contains(String file, RowGroup group, Projection column) {
    return coldestFirst.containsKey(new Key(file, group.firstRow(), column));
  }

  synchronized boolean isOff() {
    return capacity == 0;
  }

  /** The entry, pinned, if there is one. */
  synchronized @Nullable Entry find(Key key) {
    Entry entry = coldestFirst.get(key);
    if (entry != null) {
      entry.pins++;
      entry.lastUse = ++clock;
    }
    return entry;
  }

  /** After a miss: whether a column of about this size is worth decoding whole. */
  synchronized boolean wants(Key key, long bytes) {
    if (bytes <= capacity - used) {
      return true;
    }
    Long lastMiss = lastMisses.remove(key);
    lastMisses.put(key, ++clock);
    if (lastMisses.size() > MAX_REMEMBERED_MISSES) {
      lastMisses.remove(lastMisses.keySet().iterator().next());
    }
    return lastMiss != null
        && bytes <= capacity / 2
        && (coldestFirst.isEmpty() || lastMiss > coldestFirst.values().iterator().next().lastUse);
  }

  /** Returns the column as a pinned entry, whether or not there was room to keep it. */
  synchronized Entry add(Key key, CachedColumn column) {
    Entry entry = new Entry(column);
    if (entry.bytes <= capacity && !coldestFirst.containsKey(key)) {
      evictDownTo(capacity - entry.bytes);
      if (used + entry.bytes <= capacity) {
        entry.resident = true;
        entry.lastUse = ++clock;
        used += entry.bytes;
        coldestFirst.put(key, entry);
      }
    }
    return entry;
  }

  synchronized void unpin(Entry entry) {
    if (--entry.pins == 0 && !entry.resident) {
      entry.column.close();
    }
  }

  private void evictDownTo(long limit) {
    for (Iterator<Entry> entries = coldestFirst.values().iterator();
        used > limit && entries.hasNext(); ) {
      Entry entry = entries.next();
      if (entry.pins == 0 || capacity == 0) {
        entries.remove();
        used -= entry.bytes;
        entry.resident = false;
        if (entry.pins == 0) {
          entry.column.close();
        }
      }
    }
  }

  /** Scans that are still running go on without it. */
  @Override
  public synchronized void close() {
    capacity = 0;
    evictDownTo(0);
    lastMisses.clear();
  }
}
