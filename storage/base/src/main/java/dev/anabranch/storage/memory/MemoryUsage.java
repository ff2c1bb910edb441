package dev.anabranch.storage.memory;

import org.jspecify.annotations.Nullable;

/**
 * One part of the process's memory, in bytes, at one moment.
 *
 * @param entries null for a part that is no cache, as are {@code hits} and {@code misses}
 */
public record MemoryUsage(
    String name,
    long used,
    long limit,
    @Nullable Long entries,
    @Nullable Long hits,
    @Nullable Long misses) {
  public MemoryUsage(String name, long used, long limit) {
    this(name, used, limit, null, null, null);
  }
}
