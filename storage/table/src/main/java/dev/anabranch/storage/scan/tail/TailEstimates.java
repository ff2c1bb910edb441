package dev.anabranch.storage.scan.tail;

import dev.anabranch.storage.source.FieldEstimate;
import dev.anabranch.storage.tail.RunIndex;
import dev.anabranch.storage.tail.Tail;
import dev.anabranch.storage.tail.TailRun;
import dev.anabranch.storage.vector.Ordering;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.stream.IntStream;

/**
 * Estimates for a table that has most of its rows in its tail, where no manifest describes them.
 */
public final class TailEstimates {
  private TailEstimates() {}

  /** The field is not nested. */
  public static FieldEstimate of(Tail tail, TailColumns columns, int field) {
    Vector all = new Vector(columns.type(field));
    Vector some = new Vector(columns.type(field));
    for (TailRun run : tail.runs()) {
      int rows = run.rows().size();
      columns.read(field, run.rows(), Vectors.allRows(rows), rows, some);
      Vectors.append(some, all);
    }
    int[] present = IntStream.range(0, all.size()).filter(row -> !all.isNull(row)).toArray();
    if (present.length == 0) {
      return new FieldEstimate(0, all.size() == 0 ? 0 : 1, null, null);
    }
    int min = present[0];
    int max = present[0];
    for (int row : present) {
      min = Ordering.compare(all, row, all, min) < 0 ? row : min;
      max = Ordering.compare(all, row, all, max) > 0 ? row : max;
    }
    return new FieldEstimate(
        (double)
            IntStream.of(present).mapToLong(row -> RunIndex.extend(0, all, row)).distinct().count(),
        1 - (double) present.length / all.size(),
        Values.get(all, min),
        Values.get(all, max));
  }
}
