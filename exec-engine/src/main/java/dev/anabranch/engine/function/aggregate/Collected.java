package dev.anabranch.engine.function.aggregate;

import dev.anabranch.engine.function.Accumulator;
import dev.anabranch.engine.function.Resolved;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.vector.Ordering;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Buffers every row, chained by group, for holistic aggregates such as the median. */
final class Collected implements Accumulator {
  /** One group's rows, in the order in which they came; never none. */
  record Group(Vector[] arguments, int[] rows) {
    /** An argument's value in each row. */
    List<@Nullable Object> values(int argument) {
      List<@Nullable Object> values = new ArrayList<>(rows.length);
      for (int row : rows) {
        values.add(Values.get(arguments[argument], row));
        if (values.size() % STEPS_BETWEEN_CHECKS == 0) {
          Cancellation.current().check();
        }
      }
      return values;
    }

    /** An argument that is the same in all rows. */
    @Nullable Object setting(int argument) {
      return argument < arguments.length ? Values.get(arguments[argument], rows[0]) : null;
    }

    /** The rows, stably sorted by their first argument. */
    Group sorted(boolean descending) {
      Comparator<Integer> order =
          new Comparator<>() {
            private int comparisons;

            @Override
            public int compare(Integer left, Integer right) {
              if (++comparisons % STEPS_BETWEEN_CHECKS == 0) {
                Cancellation.current().check();
              }
              return Ordering.compare(arguments[0], left, arguments[0], right);
            }
          };
      return new Group(
          arguments,
          IntStream.of(rows)
              .boxed()
              .sorted(descending ? order.reversed() : order)
              .mapToInt(row -> row)
              .toArray());
    }

    @Nullable Object first(int position) {
      return Values.get(arguments[0], rows[position]);
    }

    boolean equalsPrevious(int position) {
      return position > 0
          && Ordering.compare(arguments[0], rows[position], arguments[0], rows[position - 1]) == 0;
    }
  }

  /** Finishing a group boxes its rows as Java values. */
  private static final int FINISHING_BYTES_PER_ROW = 40;

  private static final int STEPS_BETWEEN_CHECKS = 1 << 16;

  private final Vector[] kept;
  private final boolean keepsNulls;
  private final @Nullable Object ofNoRows;
  private final Function<Group, @Nullable Object> result;

  /** A backward linked list for each group. An entry is a row number plus one, and 0 ends it. */
  private int[] last = {};

  private int[] previous = {};
  private int[] sizes = {};
  private int largest;

  Collected(
      Resolved call,
      boolean keepsNulls,
      @Nullable Object ofNoRows,
      Function<Group, @Nullable Object> result) {
    this.kept = call.argumentTypes().stream().map(Vector::new).toArray(Vector[]::new);
    this.keepsNulls = keepsNulls;
    this.ofNoRows = ofNoRows;
    this.result = result;
  }

  @Override
  public void ensureGroups(int count) {
    last = GroupArrays.grow(last, count);
    sizes = GroupArrays.grow(sizes, count);
  }

  @Override
  public void add(int[] groupIds, Vector[] arguments, int count) {
    int[] rows =
        IntStream.range(0, count).filter(row -> keepsNulls || !arguments[0].isNull(row)).toArray();
    keep(arguments, rows, row -> groupIds[row]);
  }

  @Override
  public void merge(Accumulator source, int[] sourceGroups, int[] targetGroups, int count) {
    Collected other = (Collected) source;
    for (int i = 0; i < count; i++) {
      int target = targetGroups[i];
      keep(other.kept, other.rowsOf(sourceGroups[i]), row -> target);
    }
  }

  private void keep(Vector[] arguments, int[] rows, IntUnaryOperator groupOfRow) {
    int first = kept[0].size();
    for (int i = 0; i < kept.length; i++) {
      Vectors.append(arguments[i], rows, rows.length, kept[i]);
    }
    previous = GroupArrays.grow(previous, first + rows.length);
    for (int i = 0; i < rows.length; i++) {
      int group = groupOfRow.applyAsInt(rows[i]);
      previous[first + i] = last[group];
      last[group] = first + i + 1;
      largest = Math.max(largest, ++sizes[group]);
    }
  }

  private int[] rowsOf(int group) {
    int[] rows = new int[sizes[group]];
    for (int link = last[group], at = rows.length; link > 0; link = previous[link - 1]) {
      rows[--at] = link - 1;
    }
    return rows;
  }

  @Override
  public void finish(int from, int count, Vector out) {
    out.reset(count);
    for (int i = 0; i < count; i++) {
      int[] rows = rowsOf(from + i);
      Values.set(out, i, rows.length == 0 ? ofNoRows : result.apply(new Group(kept, rows)));
    }
  }

  @Override
  public long retainedBytes() {
    long values = Arrays.stream(kept).mapToLong(Vector::retainedBytes).sum();
    long finishing = largest * (FINISHING_BYTES_PER_ROW + 2 * values / Math.max(1, kept[0].size()));
    return 8L * last.length + 4L * previous.length + values + finishing;
  }

  @Override
  public boolean keepsRows() {
    return true;
  }
}
