package dev.anabranch.storage.arrow.array;

import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.memory.unsafe.UnsafeAllocationManager;

/** Holds the allocator. Being a class of its own, it keeps Arrow unloaded until it is needed. */
public final class ArrowMemory {
  /** Arrow's default rounds up to a power of two, which would waste a quarter of the cache. */
  private static final BufferAllocator ROOT =
      new RootAllocator(
          RootAllocator.configBuilder()
              .allocationManagerFactory(UnsafeAllocationManager.FACTORY)
              .roundingPolicy(ArrowMemory::padded)
              .build());

  private ArrowMemory() {}

  /** Arrow pads buffers and messages to eight bytes. */
  public static long padded(long bytes) {
    return (bytes + 7) & -8L;
  }

  /** An allocator whose vectors can share the buffers of any {@link ArrowArray}. */
  public static BufferAllocator newAllocator() {
    return ROOT.newChildAllocator("result", 0, Long.MAX_VALUE);
  }

  /** Its last word is zero, so that padding gives nothing away. */
  static ArrowBuf allocate(long bytes) {
    if (bytes == 0) {
      return ROOT.getEmpty();
    }
    ArrowBuf buffer = ROOT.buffer(padded(bytes));
    buffer.setLong(buffer.capacity() - Long.BYTES, 0);
    return buffer;
  }
}
