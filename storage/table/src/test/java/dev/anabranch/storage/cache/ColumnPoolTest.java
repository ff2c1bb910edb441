package dev.anabranch.storage.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.memory.MemoryBudget.CacheShare;
import dev.anabranch.storage.parquet.ColumnReader;
import dev.anabranch.storage.parquet.Projection;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ColumnPoolTest {
  private static final long MB = 1 << 20;

  private final ColumnPool pool = new ColumnPool();
  private final List<String> freed = new ArrayList<>();

  @Test
  void warehousesKeepToTheirOwnSizeAndTogetherToTheLargest() {
    ColumnCache small = open(25 * MB);
    ColumnCache large = open(35 * MB);
    List.of("a", "b", "c").forEach(name -> pool.unpin(add(small, name, 0, 10 * MB)));
    assertThat(freed).containsExactly("a");
    List.of("d", "e").forEach(name -> pool.unpin(add(large, name, 0, 10 * MB)));
    assertThat(freed).containsExactly("a", "b");
    pool.close(large);
    assertThat(freed).containsExactly("a", "b", "d", "e");
    assertThat(pool.usage().get(1).limit()).isEqualTo(25 * MB);
  }

  @Test
  void aFullHeapCostsNoColumnThatIsOffIt() {
    ColumnCache owner = open(Long.MAX_VALUE);
    long dictionary = CacheShare.COLUMNS.limit() / 5 * 2;
    pool.unpin(add(owner, "numbers", 0, MB));
    List.of("a", "b", "c").forEach(name -> pool.unpin(add(owner, name, dictionary, 0)));
    assertThat(freed).containsExactly("a");
  }

  @Test
  void aPinnedColumnIsFreedOnlyByItsLastReader() {
    ColumnCache owner = open(15 * MB);
    ColumnPool.Entry pinned = add(owner, "pinned", 0, 10 * MB);
    pool.unpin(add(owner, "no room", 0, 10 * MB));
    pool.close(owner);
    assertThat(freed).containsExactly("no room");
    pool.unpin(pinned);
    assertThat(freed).containsExactly("no room", "pinned");
  }

  @Test
  void aHitWaitsForNoLockAndStillCountsAsAUse() throws Exception {
    ColumnCache owner = open(25 * MB);
    List.of("a", "b").forEach(name -> pool.unpin(add(owner, name, 0, 10 * MB)));
    synchronized (pool) {
      CompletableFuture.runAsync(() -> pool.unpin(pool.find(key(owner, "a"))))
          .get(1, TimeUnit.MINUTES);
    }
    pool.unpin(add(owner, "c", 0, 10 * MB));
    assertThat(freed).containsExactly("b");
  }

  @Test
  void manyThreadsNeverMeetAFreedColumn() throws Exception {
    ColumnCache owner = open(8 * MB);
    AtomicInteger live = new AtomicInteger();
    Callable<Boolean> reader =
        () -> {
          for (int i = 0; i < 500; i++) {
            ColumnPool.Key key = key(owner, "" + ThreadLocalRandom.current().nextInt(12));
            ColumnPool.Entry entry = pool.find(key);
            if (entry == null) {
              live.incrementAndGet();
              entry = pool.add(key, new Weight(0, MB, live::decrementAndGet));
            }

            assertThat(entry.column().nativeBytes()).isEqualTo(MB);
            pool.unpin(entry);
          }
          return true;
        };
    ExecutorService threads = Executors.newFixedThreadPool(32);
    for (Future<Boolean> done : threads.invokeAll(Collections.nCopies(32, reader))) {
      done.get();
    }
    threads.shutdown();
    assertThat(pool.usedBy(owner)).isBetween(MB, 8 * MB);
    pool.close(owner);
    assertThat(live).hasValue(0);
  }

  private static ColumnPool.Key key(ColumnCache owner, String name) {
    return new ColumnPool.Key(owner, name, 0, 1, Projection.constant(DataType.INT, null));
  }

  private ColumnCache open(long capacity) {
    ColumnCache owner = new ColumnCache(0);
    pool.open(owner, capacity);
    return owner;
  }

  private ColumnPool.Entry add(ColumnCache owner, String name, long onHeap, long offHeap) {
    return pool.add(key(owner, name), new Weight(onHeap, offHeap, () -> freed.add(name)));
  }

  private record Weight(long heapBytes, long nativeBytes, Runnable onClose)
      implements CachedColumn {
    @Override
    public ColumnReader reader(ColumnBuffers buffers) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void close() {
      onClose.run();
    }
  }
}
