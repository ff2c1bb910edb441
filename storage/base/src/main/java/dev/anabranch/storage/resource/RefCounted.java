package dev.anabranch.storage.resource;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One resource for each key, which the last of its holders closes.
 *
 * <p>No lock is held while a resource is opened, checked or closed, so a slow one delays nobody
 * else. In return, two may briefly exist for one key: of callers that race to open it, one wins and
 * the others close theirs, and a key may be opened again while its last holder is still closing.
 */
public final class RefCounted<K, V> {
  private final class Entry {
    final K key;
    final V resource;
    int holders = 1;

    Entry(K key, V resource) {
      this.key = key;
      this.resource = resource;
    }

    Lease<V> lease() {
      return new Lease<>(resource, () -> release(this));
    }
  }

  private final Map<K, Entry> entries = new HashMap<>();
  private final Consumer<V> close;

  public RefCounted(Consumer<V> close) {
    this.close = close;
  }

  public Lease<V> acquire(K key, Supplier<V> open) {
    return acquire(key, open, resource -> true);
  }

  /**
   * Shares the key's resource, or opens one. One that is not {@code reusable} is replaced, and
   * stays open only for its existing holders.
   */
  public Lease<V> acquire(K key, Supplier<V> open, Predicate<V> reusable) {
    while (true) {
      Entry known = retain(key);
      if (known != null && keeps(known, reusable)) {
        return known.lease();
      }
      Entry fresh = new Entry(key, open.get());
      if (offer(fresh)) {
        return fresh.lease();
      }
      close.accept(fresh.resource);
    }
  }

  private synchronized @Nullable Entry retain(K key) {
    Entry entry = entries.get(key);
    if (entry != null) {
      entry.holders++;
    }
    return entry;
  }

  /** Gives up the caller's hold on the entry, unless it is reusable. */
  private boolean keeps(Entry entry, Predicate<V> reusable) {
    boolean kept = false;
    try {
      kept = reusable.test(entry.resource);
      if (!kept) {
        retire(entry);
      }
      return kept;
    } finally {
      if (!kept) {
        release(entry);
      }
    }
  }

  private synchronized boolean offer(Entry entry) {
    return entries.putIfAbsent(entry.key, entry) == null;
  }

  private synchronized void retire(Entry entry) {
    entries.remove(entry.key, entry);
  }

  private void release(Entry entry) {
    synchronized (this) {
      if (--entry.holders > 0) {
        return;
      }
      retire(entry);
    }
    close.accept(entry.resource);
  }
}
