package dev.anabranch.storage.tail;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.RoaringBitmap;

class TailTest {
  private static final int SEGMENTS = 1000;

  @Test
  void nodesThatAreReadNewestFirstShareTheirRuns() {
    TailStore store = Tables.newTailStore(hash -> new byte[0]);
    TailBase base =
        store.newBase(null, new Schema(Types.NestedField.optional(1, "n", Types.LongType.get())));
    Tail tail = Tail.NONE;
    for (long n = 0; n < SEGMENTS; n++) {
      Vector value = new Vector(DataType.BIGINT);
      Values.add(value, n);
      tail = store.append(tail, base, Segment.create(new Batch(new Vector[] {value}, 1), Map.of()));
    }

    Set<TailRun> kept = new HashSet<>();
    for (Tail node = tail; !node.isEmpty(); node = node.previous()) {
      assertThat(rowsIn(node.runs())).isEqualTo(node.size().segments());
      kept.addAll(node.runs());
    }
    assertThat(rowsIn(kept)).isLessThan(20 * SEGMENTS);
  }

  @Test
  void aSearchFindsSegmentsAndAllThatLaterOnesRemove() {
    TailStore store = Tables.newTailStore(hash -> new byte[0]);
    TailBase base =
        store.newBase(null, new Schema(Types.NestedField.optional(1, "n", Types.LongType.get())));
    Random random = new Random(1);
    List<SegmentSearch.Found> all = new ArrayList<>();
    Tail tail = Tail.NONE;
    for (int n = 0; n < SEGMENTS; n++) {
      Map<String, RoaringBitmap> removed = new HashMap<>();
      if (n > 0) {
        SegmentSearch.Found earlier = all.get(random.nextInt(n));
        earlier.removed().add(n);
        removed.put(earlier.segment().location(), RoaringBitmap.bitmapOf(n));
      }
      Segment segment = Segment.create(Tail.emptySegment(base).rows(), removed);
      all.add(new SegmentSearch.Found(segment, new RoaringBitmap()));
      tail = store.append(tail, base, segment);
    }
    for (int oneIn : List.of(1, 20, 300)) {
      List<SegmentSearch.Found> wanted =
          all.stream().filter(any -> random.nextInt(oneIn) == 0).toList();
      Set<String> locations = new HashSet<>(List.of("tail/absent", "data/file.parquet"));
      wanted.forEach(one -> locations.add(one.segment().location()));
      assertThat(SegmentSearch.in(tail, locations)).isEqualTo(wanted);
    }
  }

  private static int rowsIn(Collection<TailRun> runs) {
    return runs.stream().mapToInt(run -> run.rows().size()).sum();
  }
}
