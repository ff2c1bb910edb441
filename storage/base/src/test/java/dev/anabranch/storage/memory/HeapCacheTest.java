package dev.anabranch.storage.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.memory.HeapCache.Weighed;
import dev.anabranch.storage.memory.MemoryBudget.CacheShare;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HeapCacheTest {
  /** Three such entries fit. */
  private static final long LARGE = CacheShare.METADATA.limit() / 10 * 3;

  private final HeapCache<Integer, String> first = new HeapCache<>("test");
  private final HeapCache<Integer, String> second = new HeapCache<>("test");

  @AfterEach
  void clear() {
    first.clear();
    second.clear();
  }

  @Test
  void theColdestEntryOfAnyCacheGoesFirst() {
    first.put(1, "a", LARGE);
    second.put(1, "b", LARGE);
    first.put(2, "c", LARGE);
    assertThat(first.get(1, key -> new Weighed<>("loaded", 0))).isEqualTo("a");
    first.put(3, "d", LARGE);
    assertThat(second.find(1)).isNull();

    MemoryUsage usage =
        MemoryBudget.usage().stream()
            .filter(part -> part.name().equals("test"))
            .findAny()
            .orElseThrow();
    assertThat(usage.entries()).isEqualTo(3);
    assertThat(usage.used()).isBetween(3 * LARGE, usage.limit());
  }

  @Test
  void aValueThatCannotFitEvictsNothing() {
    first.put(1, "a", LARGE);
    assertThat(first.get(2, key -> new Weighed<>("huge", 4 * LARGE))).isEqualTo("huge");
    assertThat(first.contains(2)).isFalse();
    assertThat(first.contains(1)).isTrue();
  }

  @Test
  void cachesGiveWayToStatementsAndComeBack() {
    first.put(1, "a", LARGE);
    first.put(2, "b", LARGE);
    try (MemoryBudget connection = MemoryBudget.ofHeap(Long.MAX_VALUE)) {
      MemoryBudget.Reservation sort = connection.reservation("a sort");
      sort.resize(connection.limit() - LARGE * 3 / 2);
      assertThat(first.contains(1)).isFalse();
      assertThat(first.contains(2)).isTrue();
      sort.resize(connection.limit());
      first.put(3, "c", 0);
      assertThat(first.contains(2) || first.contains(3)).isFalse();
    }
    first.put(3, "c", LARGE);
    assertThat(first.find(3)).isEqualTo("c");
  }
}
