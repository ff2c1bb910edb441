package dev.anabranch.engine.function.aggregate;

import dev.anabranch.engine.function.Accumulator;
import dev.anabranch.storage.vector.Vector;
import java.util.stream.IntStream;

/** Counts the rows where the argument is true. */
final class CountIf implements Accumulator {
  private final Count count = new Count();

  @Override
  public void ensureGroups(int groups) {
    count.ensureGroups(groups);
  }

  @Override
  public void add(int[] groupIds, Vector[] arguments, int rows) {
    Vector tests = arguments[0].flat();
    int[] passed =
        IntStream.range(0, rows)
            .filter(row -> !tests.isNull(row) && tests.longs()[row] != 0)
            .map(row -> groupIds[row])
            .toArray();
    count.add(passed, new Vector[0], passed.length);
  }

  @Override
  public void merge(Accumulator source, int[] sourceGroups, int[] targetGroups, int groups) {
    count.merge(((CountIf) source).count, sourceGroups, targetGroups, groups);
  }

  @Override
  public void finish(int from, int groups, Vector out) {
    count.finish(from, groups, out);
  }

  @Override
  public long retainedBytes() {
    return count.retainedBytes();
  }
}
