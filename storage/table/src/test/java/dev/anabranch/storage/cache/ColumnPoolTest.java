package dev.anabranch.storage.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.memory.MemoryBudget.CacheShare;
import dev.anabranch.storage.parquet.ColumnReader;
import dev.anabranch.storage.parquet.Projection;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.List;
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

  private ColumnCache open(long capacity) {
    ColumnCache owner = new ColumnCache(0);
    pool.open(owner, capacity);
    return owner;
  }

  private ColumnPool.Entry add(ColumnCache owner, String name, long onHeap, long offHeap) {
    return pool.add(
        new ColumnPool.Key(owner, name, 0, 1, Projection.constant(DataType.INT, null)),
        new Weight(onHeap, offHeap, () -> freed.add(name)));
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
