package dev.anabranch.jdbc.review;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * With no key, a changed row is one removed and one added. This puts each removed row beside the
 * added one that is most like it, and marks where they differ, as a diff of text marks words.
 * Nothing claims that they are the same row.
 */
final class SimilarRows {

  private SimilarRows() {}

  static List<Grid.Row> sideBySide(List<Grid.Row> rows) {
    List<Grid.@Nullable Row> shown = new ArrayList<>(rows);
    List<Integer> added =
        new ArrayList<>(
            IntStream.range(0, rows.size())
                .filter(i -> rows.get(i).kind().equals("added"))
                .boxed()
                .toList());
    for (int i = 0; i < rows.size(); i++) {
      if (!rows.get(i).kind().equals("removed")) {
        continue;
      }
      List<@Nullable String> old = cellsOf(rows.get(i));
      int best = -1;
      int fewest = Integer.MAX_VALUE;
      for (int candidate : added) {
        int differences = distance(old, cellsOf(rows.get(candidate)), fewest);
        if (differences < fewest) {
          best = candidate;
          fewest = differences;
        }
      }
      if (best >= 0) {
        added.remove(Integer.valueOf(best));
        shown.set(i, pair(old, rows.get(best)));
        shown.set(best, null);
      }
    }
    return shown.stream().flatMap(Stream::ofNullable).toList();
  }

  private static List<@Nullable String> cellsOf(Grid.Row row) {
    return row.versions().get(0).cells();
  }

  /** How many cells differ; {@code bound} if that is no fewer, or over half of them. */
  private static int distance(List<@Nullable String> old, List<@Nullable String> now, int bound) {
    int differing = 0;
    int equal = 0;
    for (int i = 0; i < old.size() && differing < bound; i++) {
      differing += differ(old.get(i), now.get(i)) ? 1 : 0;
      equal += old.get(i) != null && Objects.equals(old.get(i), now.get(i)) ? 1 : 0;
    }
    return equal > 0 && differing * 2 <= old.size() ? differing : bound;
  }

  /** A dropped column is not compared, and an added one was null. */
  private static boolean differ(@Nullable String old, @Nullable String now) {
    return !"".equals(now) && !Objects.equals("".equals(old) ? null : old, now);
  }

  private static Grid.Row pair(List<@Nullable String> old, Grid.Row added) {
    List<@Nullable String> now = cellsOf(added);
    List<Integer> marked =
        IntStream.range(0, old.size()).filter(i -> differ(old.get(i), now.get(i))).boxed().toList();
    return new Grid.Row(
            "similar",
            List.of(new Grid.Version("from", old, marked), new Grid.Version("to", now, marked)),
            added.key())
        .cutTo(Integer.MAX_VALUE);
  }
}
