package dev.anabranch.engine.sort;

import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * A stable MSD radix sort of row numbers by {@link NormalizedKey}s. Small ranges use insertion
 * sort.
 */
public final class RadixSorter {
  private static final int BYTES_PER_ROW = 24;
  private static final int BYTES_PER_RANKED_ROW = 56;
  private static final int RANGES_BETWEEN_CHECKS = 1024;
  private static final int INSERTION_ROWS = 32;
  private static final int MAX_DIGIT_BITS = 11;
  private static final int MIN_PARALLEL_ROWS = 16_384;

  /** Rows that are equal up to this part of this key. If {@code loaded}, {@code words} holds it. */
  private record Range(int from, int to, int key, int part, boolean loaded) {
    int size() {
      return to - from;
    }
  }

  private final NormalizedKey[] keys;
  private final OperatorContext context;
  private final int[] rows;
  private final long[] words;
  private final int[] spareRows;
  private final long[] spareWords;

  private RadixSorter(Batch flat, List<SortField> fields, OperatorContext context) {
    this.keys = new NormalizedKey[fields.size()];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = new NormalizedKey(flat.column(fields.get(i).position()), fields.get(i), context);
    }
    this.context = context;
    this.rows = Batches.range(0, flat.size());
    this.words = new long[flat.size()];
    this.spareRows = new int[flat.size()];
    this.spareWords = new long[flat.size()];
  }

  /** What sorting takes beyond the rows themselves. */
  public static int bytesPerRow(List<DataType> types, List<SortField> fields) {
    boolean ranks = false;
    for (SortField field : fields) {
      ranks |= types.get(field.position()).kind().isNested();
    }
    return ranks ? BYTES_PER_RANKED_ROW : BYTES_PER_ROW;
  }

  /** The rows of a flat batch of any length, in order. */
  public static int[] sort(Batch flat, List<SortField> fields, OperatorContext context) {
    if (fields.isEmpty() || flat.size() < 2) {
      return Batches.range(0, flat.size());
    }
    RadixSorter sorter = new RadixSorter(flat, fields, context);
    sorter.sortAll();
    return sorter.rows;
  }

  private void sortAll() {
    Range all = new Range(0, rows.length, 0, keys[0].firstPart(), false);
    if (context.threads() == 1 || rows.length < MIN_PARALLEL_ROWS) {
      sort(List.of(all), 0);
      return;
    }
    List<Range> parts = sort(List.of(all), rows.length / context.threads() / 2);
    int tasks = Math.min(parts.size(), 16 * context.threads());
    context.parallel(
        tasks,
        task -> {
          int from = (int) ((long) parts.size() * task / tasks);
          sort(parts.subList(from, (int) (parts.size() * (task + 1L) / tasks)), 0);
        });
  }

  /** Sorts the ranges, but returns unsorted the subranges of at most {@code leaveRows} rows. */
  private List<Range> sort(List<Range> ranges, int leaveRows) {
    List<Range> left = new ArrayList<>();
    Deque<Range> pending = new ArrayDeque<>(ranges);
    for (int step = 1; !pending.isEmpty(); step++) {
      if (step % RANGES_BETWEEN_CHECKS == 0) {
        context.check();
      }
      Range range = pending.pop();
      if (range.size() <= leaveRows) {
        left.add(range);
      } else {
        refine(range, pending);
      }
    }
    return left;
  }

  private void refine(Range range, Deque<Range> pending) {
    if (!range.loaded()) {
      keys[range.key()].load(range.part(), rows, range.from(), range.to(), words);
    }
    if (range.size() <= INSERTION_ROWS) {
      insertionSort(range.from(), range.to());
      addTies(range, range.from(), range.to(), pending);
      return;
    }
    context.check();
    long min = words[range.from()];
    long max = min;
    boolean sorted = true;
    for (int i = range.from() + 1; i < range.to(); i++) {
      sorted &= words[i - 1] <= words[i];
      min = words[i] < min ? words[i] : min;
      max = words[i] > max ? words[i] : max;
    }
    if (sorted) {
      addTies(range, range.from(), range.to(), pending);
    } else {
      distribute(range, min, max, pending);
    }
  }

  private void distribute(Range range, long min, long max, Deque<Range> pending) {
    int digitBits = Math.min(MAX_DIGIT_BITS, 30 - Integer.numberOfLeadingZeros(range.size()));
    int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(max - min) - digitBits);
    int[] next = new int[(int) ((max - min) >>> shift) + 2];
    for (int i = range.from(); i < range.to(); i++) {
      next[(int) ((words[i] - min) >>> shift) + 1]++;
    }
    next[0] = range.from();
    for (int digit = 1; digit < next.length; digit++) {
      next[digit] += next[digit - 1];
    }
    for (int i = range.from(); i < range.to(); i++) {
      int target = next[(int) ((words[i] - min) >>> shift)]++;
      spareWords[target] = words[i];
      spareRows[target] = rows[i];
    }
    System.arraycopy(spareWords, range.from(), words, range.from(), range.size());
    System.arraycopy(spareRows, range.from(), rows, range.from(), range.size());
    int from = range.from();
    for (int to : next) {
      if (to - from > INSERTION_ROWS) {
        pending.push(new Range(from, to, range.key(), range.part(), true));
      } else if (to - from > 1) {
        insertionSort(from, to);
        addTies(range, from, to, pending);
      }
      from = to;
    }
  }

  private void insertionSort(int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long word = words[i];
      int row = rows[i];
      int at = i;
      for (; at > from && words[at - 1] > word; at--) {
        words[at] = words[at - 1];
        rows[at] = rows[at - 1];
      }
      words[at] = word;
      rows[at] = row;
    }
  }

  /** Queues each run of equal words in {@code from..to} for the next part or key. */
  private void addTies(Range range, int from, int to, Deque<Range> pending) {
    int start = from;
    for (int end = from + 1; end <= to; end++) {
      if (end < to && words[end] == words[start]) {
        continue;
      }
      if (end - start > 1) {
        int key = range.key();
        int part = keys[key].partAfter(range.part(), rows[start]);
        if (part != NormalizedKey.END) {
          pending.push(new Range(start, end, key, part, false));
        } else if (key + 1 < keys.length) {
          pending.push(new Range(start, end, key + 1, keys[key + 1].firstPart(), false));
        }
      }
      start = end;
    }
  }
}
