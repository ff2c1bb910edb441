package dev.anabranch.storage.memory;

import dev.anabranch.storage.error.SqlState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * A limit that threads reserve bytes against. Budgets form a tree: the heap, its connections, their
 * statements. A statement takes a {@link #child} of the connection's budget and closes it at its
 * end, which returns whatever a failure left reserved.
 *
 * <p>Caches live in what statements leave of the heap's budget. A reservation is granted as if they
 * were empty, and they are then trimmed, so a cache never makes a statement spill or fail.
 */
public final class MemoryBudget implements AutoCloseable {
  /**
   * The priority of a reservation. A lower one may fill less of each budget, and so spills first.
   */
  public enum Need {
    /** State that could be on disk instead. */
    OPTIONAL(2),
    /** Buffers that could be smaller, and parts that are read back from disk. */
    WORKING(3),
    ESSENTIAL(4);

    private final int quarters;

    Need(int quarters) {
      this.quarters = quarters;
    }

    private long of(long limit) {
      return limit - limit / 4 * (4 - quarters);
    }
  }

  /** The most of the heap's budget that a kind of cache takes, however idle the statements are. */
  public enum CacheShare {
    METADATA,
    COLUMNS;

    public long limit() {
      return HEAP.limit / 4;
    }
  }

  /** What the loaded classes' own data takes of the heap. */
  private static final long BASE_HEAP_BYTES = 32 << 20;

  /** A connection keeps up to this much that it does not use, to spare the heap's lock. */
  private static final long SLACK_BYTES = 32 << 10;

  private static final MemoryBudget HEAP =
      new MemoryBudget(usable(Runtime.getRuntime().maxMemory()));

  /** Held weakly, so that a connection which is dropped unclosed gives its share back. */
  private static final Set<MemoryBudget> CONNECTIONS =
      Collections.newSetFromMap(new WeakHashMap<>());

  private static final Map<CacheShare, CachePool> POOLS = new ConcurrentSkipListMap<>();

  private volatile long limit;
  private final @Nullable MemoryBudget parent;

  /** One for a connection and all below it. The heap has its own, which is taken second. */
  private final Object lock;

  private long peak;
  private volatile long used;
  private boolean closed;

  /** What a connection has taken of the heap's budget: {@link #used}, and some slack. */
  private long taken;

  public MemoryBudget(long limit) {
    this(limit, null);
  }

  private MemoryBudget(long limit, @Nullable MemoryBudget parent) {
    this.limit = parent == null ? limit : Math.min(limit, parent.limit);
    this.parent = parent;
    this.lock = parent == null || parent == HEAP ? new Object() : parent.lock;
  }

  public static MemoryBudget unlimited() {
    return new MemoryBudget(Long.MAX_VALUE);
  }

  /** A connection's budget, within the part of the heap that all connections share. */
  public static MemoryBudget ofHeap(long limit) {
    MemoryBudget budget = new MemoryBudget(limit, HEAP);
    synchronized (HEAP.lock) {
      CONNECTIONS.add(budget);
    }
    return budget;
  }

  /** Makes the pool give way to statements from now on, and returns it. */
  public static <P extends CachePool> P register(CacheShare share, P pool) {
    POOLS.put(share, pool);
    return pool;
  }

  /** The heap that a kind of cache may hold now. Columns give way to metadata. */
  public static long roomFor(CacheShare share) {
    long free = HEAP.limit - HEAP.used;
    CachePool metadata = POOLS.get(CacheShare.METADATA);
    if (share != CacheShare.METADATA && metadata != null) {
      free -= metadata.heapBytes();
    }
    return Math.max(0, Math.min(share.limit(), free));
  }

  /** The caller holds no lock of a budget or a pool. */
  static void trimCaches() {
    // The shares add up to half, so nearly every call ends here.
    if (HEAP.used > HEAP.limit / 2) {
      POOLS.forEach(
          (share, pool) -> {
            if (pool.heapBytes() > roomFor(share)) {
              pool.trim();
            }
          });
    }
  }

  /** What the process's statements hold, and then each of its caches. */
  public static List<MemoryUsage> usage() {
    List<MemoryUsage> parts = new ArrayList<>();
    synchronized (HEAP.lock) {
      recount();
      long held = CONNECTIONS.stream().mapToLong(MemoryBudget::used).sum();
      parts.add(new MemoryUsage("statements", held, HEAP.limit));
    }
    POOLS.values().forEach(pool -> parts.addAll(pool.usage()));
    return parts;
  }

  private static void recount() {
    HEAP.used = CONNECTIONS.stream().mapToLong(connection -> connection.taken).sum();
  }

  /**
   * The part of the heap to budget. The rest is for batches in flight, the GC and the application.
   */
  private static long usable(long heap) {
    return Math.max(heap / 8, (heap - BASE_HEAP_BYTES) / 5 * 3);
  }

  /**
   * The length for a byte array that no budget may be counting, such as a batch's computed text:
   * {@code wanted} if the heap can bear it, and never less than {@code needed}.
   */
  public static int arrayLength(long needed, int wanted) {
    // A growing array exists twice while it is copied, and two threads may grow one at once.
    long most = HEAP.limit / 4;
    if (needed > most) {
      throw HEAP.exhausted("the values of one column");
    }
    return (int) Math.min(most, wanted);
  }

  public MemoryBudget child() {
    return new MemoryBudget(limit, this);
  }

  /** An empty reservation; {@code purpose} completes "Not enough memory for ...". */
  public Reservation reservation(String purpose) {
    return new Reservation(this, purpose);
  }

  public long limit() {
    return limit;
  }

  /** What is reserved stays so, and children that exist keep their own limits. */
  public void setLimit(long bytes) {
    limit = parent == null ? bytes : Math.min(bytes, parent.limit);
  }

  public long used() {
    return used;
  }

  public long peak() {
    synchronized (lock) {
      return peak;
    }
  }

  /** Adds the bytes here and above, or answers the highest budget that has no room for them. */
  private @Nullable MemoryBudget add(long bytes, Need need) {
    synchronized (lock) {
      MemoryBudget full = null;
      MemoryBudget connection = null;
      for (MemoryBudget at = this; at != null && !at.closed; at = at.above()) {
        full = bytes > 0 && bytes > need.of(at.limit) - at.used ? at : full;
        connection = at.parent == HEAP ? at : null;
      }
      if (connection != null
          && !connection.takeFromHeap(connection.used + bytes, need, full == null)) {
        return HEAP;
      }
      for (MemoryBudget at = this; at != null && !at.closed && full == null; at = at.above()) {
        at.used += bytes;
        at.peak = Math.max(at.peak, at.used);
      }
      return full;
    }
  }

  /** The parent, if it has the same lock. */
  private @Nullable MemoryBudget above() {
    return parent == HEAP ? null : parent;
  }

  /** Whether the heap has room for this connection to hold so much. Takes it if {@code wanted}. */
  private boolean takeFromHeap(long total, Need need, boolean wanted) {
    if (total <= taken && taken - total <= SLACK_BYTES) {
      return true;
    }
    synchronized (HEAP.lock) {
      if (total - taken > need.of(HEAP.limit) - HEAP.used && total > taken) {
        recount();
      }
      long free = need.of(HEAP.limit) - HEAP.used - (total - taken);
      if (free < 0 && total > taken) {
        return false;
      } else if (wanted) {
        setTaken(total + Math.max(0, Math.min(free, SLACK_BYTES / 2)));
      }
      return true;
    }
  }

  private void setTaken(long bytes) {
    synchronized (HEAP.lock) {
      HEAP.used += bytes - taken;
      taken = bytes;
    }
  }

  private RuntimeException exhausted(String purpose) {
    return this == HEAP
        ? SqlState.OUT_OF_MEMORY.error(
            "Not enough memory for %s: whatever memory_limit says, the statements of this JVM share"
                + " %,d bytes of its heap. Raise -Xmx, or ask for less at once.",
            purpose, limit)
        : SqlState.OUT_OF_MEMORY.error(
            "Not enough memory for %s: memory_limit is %,d bytes. Raise it, or ask for less at once.",
            purpose, limit);
  }

  @Override
  public void close() {
    synchronized (lock) {
      if (used != 0) {
        add(-used, Need.ESSENTIAL);
      }
      if (taken != 0) {
        setTaken(0);
      }
      closed = true;
    }
  }

  /** The bytes that one structure holds. One thread uses it at a time. */
  public static final class Reservation implements AutoCloseable {
    private final MemoryBudget budget;
    private final String purpose;
    private long bytes;

    private Reservation(MemoryBudget budget, String purpose) {
      this.budget = budget;
      this.purpose = purpose;
    }

    /** Sets the size of a {@link Need#WORKING} buffer, or leaves it and answers false. */
    public boolean tryResize(long newBytes) {
      return tryResize(newBytes, Need.WORKING);
    }

    /** Sets the size, or leaves it and answers false: the cue to spill. Shrinking never fails. */
    public boolean tryResize(long newBytes, Need need) {
      return change(newBytes, need) == null;
    }

    /** Sets the size, or fails with {@code 53200}. */
    public void resize(long newBytes) {
      MemoryBudget full = change(newBytes, Need.ESSENTIAL);
      if (full != null) {
        throw full.exhausted(purpose);
      }
    }

    private @Nullable MemoryBudget change(long newBytes, Need need) {
      MemoryBudget full = newBytes == bytes ? null : budget.add(newBytes - bytes, need);
      if (full == null) {
        if (newBytes > bytes) {
          trimCaches();
        }
        bytes = newBytes;
      }
      return full;
    }

    public long bytes() {
      return bytes;
    }

    @Override
    public void close() {
      resize(0);
    }
  }
}
