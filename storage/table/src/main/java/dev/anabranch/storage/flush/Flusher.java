package dev.anabranch.storage.flush;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.Trie;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.iceberg.Flush;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.monitor.EventLog;
import dev.anabranch.storage.resource.ThreadPool;
import dev.anabranch.storage.scan.ScanCache;
import dev.anabranch.storage.version.Horizon;
import dev.anabranch.storage.version.Ref;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.Warehouse;
import dev.anabranch.storage.write.WriteResources;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Flushes for one open database without being asked: a tail that passes its bound, and all heads
 * and tags soon after writing stops and at the close. A failure costs only time, so it fails
 * nobody.
 */
public final class Flusher implements AutoCloseable {
  private static final long IDLE_NANOS = Duration.ofSeconds(3).toNanos();
  private static final long LONGEST_PAUSE_NANOS = Duration.ofMinutes(1).toNanos();

  /** A writer that gets this many bounds ahead of the thread waits, so that tails stay bounded. */
  private static final int BOUNDS_BEFORE_WAITING = 4;

  private record Due(Commit commit, TableEntry table) {}

  private final Warehouse warehouse;
  private final Settings settings;
  private final TailBound bound;

  /** If not, as in memory and in a sandbox, no other engine could read the files. */
  private final boolean othersRead;

  private final ThreadPool thread = new ThreadPool("anabranch-flush", 1);
  private final ScanCache cache = ScanCache.withoutColumns();
  private final FinishedFlushes finished = new FinishedFlushes();

  /** Held for a whole flush. It guards the next three fields. */
  private final Object flushing = new Object();

  private Set<Hash> plainHeads = Set.of();
  private @Nullable Commit plainCommit;
  private boolean stopped;

  // The object's own lock guards the rest, and is never held during I/O.
  private final Map<List<String>, Due> due = new LinkedHashMap<>();
  private boolean written;
  private long lastWrite;
  private long pause;
  private long pausedAt;
  private boolean running;
  private boolean closed;

  public Flusher(Warehouse warehouse, Settings settings) {
    this.warehouse = warehouse;
    this.settings = settings;
    this.bound = TailBound.of(warehouse, settings);
    this.othersRead = !warehouse.isInMemory() && settings.text(Property.SANDBOX).isEmpty();
  }

  /**
   * The state to commit, with each tail that it extends moved onto the files of a finished flush.
   * It has the same rows.
   */
  public CatalogState shorten(
      CatalogState head,
      CatalogState state,
      Tables tables,
      Horizon horizon,
      WriteResources resources) {
    return finished.shorten(head, state, tables, horizon, resources);
  }

  /** A branch has taken this commit. Nothing here can fail it any more. */
  public void committed(String branch, Commit commit) {
    refChanged();
    if (!warehouse.tables().keepsTails()) {
      return;
    }
    try {
      VersionStore versions = warehouse.versions();
      CatalogState parent = versions.stateOf(versions.commitOf(commit.parents().get(0)));
      for (Trie.Difference<CatalogEntry> difference : parent.diff(versions.stateOf(commit))) {
        if (difference.after() instanceof TableEntry table
            && TailFlush.isNeeded(table, warehouse.tables())) {
          checkBound(branch, new Due(commit, table));
        }
      }
    } catch (AnabranchException e) {
      log(e);
    }
  }

  private void checkBound(String branch, Due written) {
    long times =
        bound.timesReachedBy(
            warehouse.tables().tails().read(MetadataPointer.tailOf(written.table())).size());
    if (times == 0) {
      return;
    }
    synchronized (this) {
      if (times < BOUNDS_BEFORE_WAITING || pauseLeft() > 0) {
        due.put(List.of(branch, written.table().id()), written);
        wake();
        return;
      }
    }
    attempt(flush -> flushDue(flush, written));
  }

  /** A ref has been made or moved, so a head may now have a tail. */
  public synchronized void refChanged() {
    if (othersRead && warehouse.tables().keepsTails()) {
      lastWrite = System.nanoTime();
      if (!written) {
        written = true;
        wake();
      }
    }
  }

  /** Flushes a commit that other engines may soon ask for, such as a tag's. */
  public void flushIfRead(Commit commit) {
    if (othersRead && warehouse.tables().keepsTails()) {
      attempt(flush -> flush.flushAll(List.of(commit), plainCommit));
    }
  }

  /** Waits for a flush that is under way, whose files are then either logged or deleted. */
  public void awaitFlush() {
    synchronized (flushing) {
      Cancellation.current().check();
    }
  }

  private void wake() {
    if (running) {
      notifyAll();
    } else if (!closed) {
      running = true;
      thread.execute(this::work);
    }
  }

  private void work() {
    for (Consumer<TailFlush> task = awaitTask(); task != null; task = awaitTask()) {
      attempt(task);
    }
  }

  /** Null once there is nothing to wait for. */
  private synchronized @Nullable Consumer<TailFlush> awaitTask() {
    while (!closed && (written || !due.isEmpty())) {
      long idleLeft = due.isEmpty() ? lastWrite + IDLE_NANOS - System.nanoTime() : 0;
      long wait = Math.max(idleLeft, pauseLeft());
      if (wait <= 0 && due.isEmpty()) {
        return this::flushHeads;
      } else if (wait <= 0) {
        Due next = requireNonNull(due.remove(due.keySet().iterator().next()));
        return flush -> flushDue(flush, next);
      }
      try {
        TimeUnit.NANOSECONDS.timedWait(this, wait);
      } catch (InterruptedException ignored) {
        // Only a close ends the wait.
      }
    }
    running = false;
    return null;
  }

  private long pauseLeft() {
    return pause == 0 ? 0 : pausedAt + pause - System.nanoTime();
  }

  private void attempt(Consumer<TailFlush> task) {
    boolean failed = true;
    synchronized (flushing) {
      try (MemoryBudget memory = MemoryBudget.ofHeap(settings.bytes(Property.MEMORY_LIMIT))) {
        // A flush must not bring back the folder of a warehouse that was deleted.
        if (!stopped && (!othersRead || warehouse.isCurrent())) {
          Horizon unused = warehouse.versions().latestHorizon();
          task.accept(new TailFlush(warehouse, new WriteResources(cache, memory, settings)));
          failed = false;
        }
      } catch (RuntimeException | OutOfMemoryError e) {
        log(e);
      }
    }
    synchronized (this) {
      pause = failed ? Math.min(LONGEST_PAUSE_NANOS, Math.max(IDLE_NANOS / 16, 2 * pause)) : 0;
      pausedAt = System.nanoTime();
    }
  }

  private static void log(Throwable failure) {
    EventLog.COMMITS.log(
        () ->
            "A flush has failed, and will be tried again: "
                + (failure instanceof AnabranchException known
                    ? known.state().code()
                    : failure.getClass().getName()));
  }

  private void flushDue(TailFlush flush, Due one) {
    Tables tables = warehouse.tables();
    if (!finished.covers(one.table(), tables, warehouse.versions().horizon())) {
      flush.flush(one.commit(), one.table());
      Flush noted = tables.flushOf(one.table());
      if (noted != null) {
        finished.add(one.table(), tables.tails().read(MetadataPointer.tailOf(one.table())), noted);
      }
    }
  }

  /** All refs, and not only those written here: a writer that crashed has left its tails. */
  private void flushHeads(TailFlush flush) {
    long seenWrite;
    synchronized (this) {
      seenWrite = lastWrite;
    }
    VersionStore versions = warehouse.versions();
    Set<Hash> heads = versions.refs().stream().map(Ref::hash).collect(Collectors.toSet());
    List<Hash> moved = heads.stream().filter(head -> !plainHeads.contains(head)).toList();
    List<Commit> commits =
        warehouse.isRemote()
            ? warehouse.ioPool().map(moved, versions::commitOf)
            : moved.stream().map(versions::commitOf).toList();
    flush.flushAll(commits, plainCommit);
    // A warehouse that was upgraded, or copied from another kind of store, has none yet.
    warehouse.reserve().fill();
    plainHeads = heads;
    plainCommit = commits.isEmpty() ? plainCommit : commits.get(0);
    synchronized (this) {
      written = lastWrite != seenWrite;
    }
  }

  @Override
  public void close() {
    boolean needed;
    synchronized (this) {
      closed = true;
      needed = written;
      notifyAll();
    }
    try (thread;
        cache) {
      // Also waits for a flush that is under way, so that none writes after the store has closed.
      synchronized (flushing) {
        if (needed) {
          attempt(this::flushHeads);
        }
        stopped = true;
      }
    }
  }
}
