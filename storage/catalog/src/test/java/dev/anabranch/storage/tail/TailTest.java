package dev.anabranch.storage.tail;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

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

  private static int rowsIn(Collection<TailRun> runs) {
    return runs.stream().mapToInt(run -> run.rows().size()).sum();
  }
}
