package dev.anabranch.storage.scan.tail;

import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.tail.RunIndex;
import dev.anabranch.storage.tail.Tail;
import dev.anabranch.storage.tail.TailRun;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some rows of a run. Only the first {@code count} of {@code rows} are meant. */
public record TailSelection(TailRun run, int[] rows, int count) {
  public static TailSelection allOf(TailRun run) {
    return new TailSelection(run, Vectors.allRows(run.rows().size()), run.rows().size());
  }

  /** The tail's live rows that may match. Where the pruning fixes columns, indexes find them. */
  public static List<TailSelection> live(Tail tail, TailColumns columns, Pruning pruning) {
    if (tail.size().added() == 0) {
      return List.of();
    }
    Probe probe = Probe.of(pruning, columns);
    List<TailRun> runs = tail.runs();
    List<TailSelection> found = new ArrayList<>();
    for (int i = 0; i < runs.size(); i++) {
      TailRun run = runs.get(i);
      TailSelection some = probe == null || run.rows().size() == 0 ? allOf(run) : probe.in(run);
      some = some == null ? null : some.notRemovedBy(runs, i + 1);
      if (some != null && some.count > 0) {
        found.add(some);
      }
    }
    return found;
  }

  private TailSelection notRemovedBy(List<TailRun> runs, int first) {
    int from = first;
    while (from < runs.size() && runs.get(from).removed().isEmpty()) {
      from++;
    }
    if (from == runs.size()) {
      return this;
    }
    int[] kept = new int[count];
    int size = 0;
    for (int i = 0; i < count; i++) {
      if (!TailRun.anyRemoves(runs, from, run.location(rows[i]), run.position(rows[i]))) {
        kept[size++] = rows[i];
      }
    }
    return new TailSelection(run, kept, size);
  }

  /** The hashes of the keys that a pruning allows: its equalities, with at most one list. */
  private record Probe(int[] columns, long[] hashes) {
    static @Nullable Probe of(Pruning pruning, TailColumns columns) {
      List<Pruning.In> lists = new ArrayList<>();
      collect(pruning, columns, lists);
      if (lists.isEmpty()) {
        return null;
      }
      // Of several lists the longest is taken, as it is likely to be the most selective column.
      Pruning.In longest = lists.get(0);
      for (Pruning.In list : lists) {
        longest = list.values().size() > longest.values().size() ? list : longest;
      }
      int[] stored = new int[lists.size()];
      int width = 0;
      long[] hashes = new long[longest.values().size()];
      for (Pruning.In list : lists) {
        if (list == longest || list.values().size() == 1) {
          stored[width++] = columns.storedPosition(list.field());
          Vector values = new Vector(columns.type(list.field()));
          list.values().forEach(value -> Values.add(values, value));
          for (int key = 0; key < hashes.length; key++) {
            hashes[key] = RunIndex.extend(hashes[key], values, list == longest ? key : 0);
          }
        }
      }
      return new Probe(Arrays.copyOf(stored, width), hashes);
    }

    private static void collect(Pruning pruning, TailColumns columns, List<Pruning.In> lists) {
      if (pruning instanceof Pruning.And and) {
        for (Pruning part : and.parts()) {
          collect(part, columns, lists);
        }
      } else if (pruning instanceof Pruning.In in && columns.canProbe(in.field())) {
        lists.add(in);
      } else if (pruning instanceof Pruning.Compare compare
          && compare.operator() == Pruning.Operator.EQUAL
          && columns.canProbe(compare.field())) {
        lists.add(new Pruning.In(compare.field(), List.of(compare.value())));
      }
    }

    @Nullable TailSelection in(TailRun run) {
      RunIndex index = run.indexOn(columns);
      int[] rows = null;
      int count = 0;
      for (long hash : hashes) {
        for (int row = index.first(hash); row >= 0; row = index.after(row)) {
          rows =
              rows == null
                  ? new int[2]
                  : count < rows.length ? rows : Arrays.copyOf(rows, 2 * count);
          rows[count++] = row;
        }
      }
      if (rows == null) {
        return null;
      }
      if (hashes.length > 1) {
        // A list may hold one value twice.
        rows = Arrays.stream(rows, 0, count).sorted().distinct().toArray();
        count = rows.length;
      }
      return new TailSelection(run, rows, count);
    }
  }
}
