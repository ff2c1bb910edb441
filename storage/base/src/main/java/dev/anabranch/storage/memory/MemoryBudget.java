package dev.anabranch.storage.memory;

import dev.anabranch.storage.error.SqlState;
import org.jspecify.annotations.Nullable;

/**
 * A limit that threads reserve bytes against. A statement takes a {@link #child} of the
 * connection's budget and closes it at its end, which returns whatever a failure left reserved.
 */
public final class MemoryBudget implements AutoCloseable {
  private final long limit;
  private final @Nullable MemoryBudget parent;
  private long peak;
  private long used;
  private boolean closed;

  public MemoryBudget(long limit) {
    this(limit, null);
  }

  private MemoryBudget(long limit, @Nullable MemoryBudget parent) {
    this.limit = limit;
    this.parent = parent;
  }

  public static MemoryBudget unlimited() {
    return new MemoryBudget(Long.MAX_VALUE);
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

  public synchronized long used() {
    return used;
  }

  public synchronized long peak() {
    return peak;
  }

  synchronized boolean tryAdd(long bytes) {
    if (closed) {
      return true;
    }
    boolean granted = parent == null ? bytes <= limit - used : parent.tryAdd(bytes);
    if (granted) {
      used += bytes;
      peak = Math.max(peak, used);
    }
    return granted;
  }

  RuntimeException exhausted(String purpose) {
    return SqlState.OUT_OF_MEMORY.error(
        "Not enough memory for %s: memory_limit is %,d bytes. Raise it, or ask for less at once.",
        purpose, limit);
  }

  @Override
  public synchronized void close() {
    tryAdd(-used);
    closed = true;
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

    /** Sets the size, or leaves it and answers false: the cue to spill. */
    public boolean tryResize(long newBytes) {
      if (newBytes != bytes && !budget.tryAdd(newBytes - bytes)) {
        return false;
      }
      bytes = newBytes;
      return true;
    }

    /** Sets the size, or fails with {@code 53200}. */
    public void resize(long newBytes) {
      if (!tryResize(newBytes)) {
        throw budget.exhausted(purpose);
      }
    }

    public long bytes() {
      return bytes;
    }

    @Override
    public void close() {
      tryResize(0);
    }
  }
}
