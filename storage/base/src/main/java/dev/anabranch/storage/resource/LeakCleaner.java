package dev.anabranch.storage.resource;

import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Closes what an application has dropped unclosed. It is a {@link java.lang.ref.Cleaner} that can
 * be closed: the JDK's keeps its thread until it is itself collected.
 */
public final class LeakCleaner implements AutoCloseable {
  /** An action that runs once: when it is asked to, or when its owner has become unreachable. */
  public interface Cleanable {
    void clean();
  }

  private final class Entry extends PhantomReference<Object> implements Cleanable {
    private final Runnable action;

    Entry(Object owner, Runnable action) {
      super(owner, dropped);
      this.action = action;
    }

    @Override
    public void clean() {
      if (pending.remove(this)) {
        clear();
        action.run();
      }
    }
  }

  private final ReferenceQueue<Object> dropped = new ReferenceQueue<>();
  private final Set<Entry> pending = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Thread thread;
  private volatile boolean closed;

  /** The action must not reach the owner, which would then never become unreachable. */
  public Cleanable register(Object owner, Runnable action) {
    if (thread == null) {
      start();
    }
    Entry entry = new Entry(owner, action);
    pending.add(entry);
    return entry;
  }

  private synchronized void start() {
    if (thread == null) {
      Thread started = DaemonThreads.create("anabranch-cleaner", this::watch);
      started.start();
      thread = started;
    }
  }

  private void watch() {
    while (!closed) {
      try {
        cleanQuietly((Cleanable) dropped.remove());
      } catch (InterruptedException ignored) {
        // Only a close ends this thread.
      }
    }
  }

  private static void cleanQuietly(Cleanable entry) {
    try {
      entry.clean();
    } catch (RuntimeException | Error ignored) {
      // The owner has gone, and the other entries must still be cleaned.
    }
  }

  /** Runs the actions that are left, and ends the thread. An action may call this. */
  @Override
  public void close() {
    closed = true;
    pending.forEach(LeakCleaner::cleanQuietly);
    Thread watcher = thread;
    if (watcher != null) {
      // An interrupt could break an action that is under way.
      new Entry(this, () -> {}).enqueue();
      DaemonThreads.join(List.of(watcher));
    }
  }
}
