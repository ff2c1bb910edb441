package dev.anabranch.storage.cache;

import dev.anabranch.storage.vector.Vector;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.memory.unsafe.UnsafeAllocationManager;

/**
 * Holds the allocator. Being a class of its own, it keeps Arrow unloaded until a column needs it.
 */
final class ArrowMemory {
  /** Arrow's default rounds up to a power of two, which would waste a quarter of the cache. */
  private static final BufferAllocator ALLOCATOR =
      new RootAllocator(
          RootAllocator.configBuilder()
              .allocationManagerFactory(UnsafeAllocationManager.FACTORY)
              .roundingPolicy(size -> size)
              .build());

  private ArrowMemory() {}

  static CachedColumn store(Vector column) {
    return new ArrowColumn(ALLOCATOR, column);
  }
}
