package dev.anabranch.storage.memory;

import java.util.List;

/**
 * The process's caches of one kind. A pool keeps within {@link MemoryBudget#roomFor} as it grows,
 * and is told to {@link #trim} when statements have taken that room.
 */
public interface CachePool {
  /** Takes no lock. */
  long heapBytes();

  /** Evicts until the pool is within its room, or holds only what is being read. */
  void trim();

  List<MemoryUsage> usage();
}
