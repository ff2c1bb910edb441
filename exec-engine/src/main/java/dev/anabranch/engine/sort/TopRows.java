package dev.anabranch.engine.sort;

import dev.anabranch.engine.hash.Hashing;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.Drain;
import dev.anabranch.engine.operator.Flow;
import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.Sink;
import dev.anabranch.engine.operator.Source;
import dev.anabranch.engine.operator.Spool;
import dev.anabranch.engine.operator.Transform;
import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Top-N, for {@code ORDER BY ... LIMIT}. Each thread keeps its best {@code count} rows so far, and
 * drops with one comparison any row that sorts after the last of them, the cutoff.
 *
 * @param cutoffs is given the leading key of each cutoff, for the scans to go by
 */
public record TopRows(
    Operator input,
    List<DataType> types,
    List<SortField> fields,
    int count,
    Consumer<Vector> cutoffs,
    OperatorContext context)
    implements Operator {
  /** Beyond this, a whole sort is as quick. */
  public static final int MAX_COUNT = 32_768;

  private static final String PURPOSE = "the first rows of a sort";
  private static final int MIN_ROWS_BETWEEN_SORTS = 32;

  /** Returns the candidates sorted, with ties in the input's order as in a whole sort. */
  @Override
  public Flow open() {
    try (Spool candidates = new Spool(context, withMorsel(), PURPOSE, 0)) {
      Supplier<Best> sinks = () -> new Best(candidates.newSink());
      // Tables tend to grow in the order of their times and ids, so the greatest come last.
      List<Best> lanes =
          fields.get(0).descending()
              ? Drain.backwards(input.open(), context, sinks)
              : Drain.into(input.open(), context, sinks);
      if (lanes.size() == 1 && !lanes.get(0).flushed) {
        return lanes.get(0).sorted();
      }
      lanes.forEach(Best::flush);

      Operator rows = () -> Flow.of(Source.of(1, morsel -> candidates.rows().stream()));
      return new SortOperator(rows, withMorsel(), untied(), -1, context)
          .open()
          .through(
              Transform.mapping(
                  () ->
                      batch ->
                          new Batch(Arrays.copyOf(batch.columns(), types.size()), batch.size())));
    }
  }

  private List<SortField> untied() {
    return Stream.concat(fields.stream(), Stream.of(new SortField(types.size(), false, false)))
        .toList();
  }

  private List<DataType> withMorsel() {
    List<DataType> all = new ArrayList<>(types);
    all.add(DataType.BIGINT);
    return all;
  }

  private final class Best implements Sink {
    private final Sink candidates;
    private final Reservation reservation = context.memory().reservation(PURPOSE);
    private Vector[] kept = Batches.newVectors(withMorsel());
    private Vector[] spare = Batches.newVectors(withMorsel());
    private int[] rows = {};

    /** Whether the first {@code count} kept rows are sorted, so that the last is the cutoff. */
    private boolean hasCutoff;

    /** The {@link SortPrefixes prefix} of its leading key, and whether that is all of the key. */
    private long cutoff;

    private boolean cutoffIsExact;
    private long[] prefixes = {};
    private boolean flushed;

    Best(Sink candidates) {
      this.candidates = candidates;
    }

    private int size() {
      return kept[types.size()].size();
    }

    @Override
    public void accept(Batch batch, long morsel) {
      int found = hasCutoff ? selectBeforeCutoff(batch, morsel) : batch.size();
      if (found == 0) {
        return;
      }
      for (int column = 0; column < types.size(); column++) {
        Vectors.append(
            batch.column(column), hasCutoff ? rows : Vectors.allRows(found), found, kept[column]);
      }
      Vector morsels = kept[types.size()];
      morsels.resize(morsels.size() + found);
      Arrays.fill(morsels.longs(), morsels.size() - found, morsels.size(), morsel);
      if (size() >= count + Math.max(count, MIN_ROWS_BETWEEN_SORTS)) {
        cut();
      }
      // The next batch may double the kept rows' arrays.
      if (!context.tryReserveWorking(
          reservation, 2 * Batches.retainedBytes(kept) + Batches.retainedBytes(spare))) {
        flush();
      }
    }

    /** Emits its rows as candidates and starts again: at the end, or when memory runs short. */
    void flush() {
      flushed = true;
      if (size() > count) {
        cut();
      }
      BatchStream best =
          Batches.slices(kept, Batches.range(0, size()), 0, size(), context.batchRows());
      for (Batch batch = best.next(); batch != null; batch = best.next()) {
        candidates.accept(batch, 0);
      }
      kept = Batches.newVectors(withMorsel());
      spare = Batches.newVectors(withMorsel());
      hasCutoff = false;
      reservation.close();
    }

    /** The answer, if no other thread has rows and none were flushed. */
    Flow sorted() {
      int[] order = RadixSorter.sort(new Batch(kept, size()), untied(), context.serial());
      Vector[] columns = Arrays.copyOf(kept, types.size());
      int end = Math.min(count, order.length);
      return Flow.of(
          Source.of(1, morsel -> Batches.slices(columns, order, 0, end, context.batchRows())),
          reservation::close);
    }

    private int selectBeforeCutoff(Batch batch, long morsel) {
      int size = batch.size();
      rows = Batches.room(rows, size);
      prefixes = prefixes.length < size ? new long[2 * size] : prefixes;
      Vector leading = batch.column(fields.get(0).position());
      SortPrefixes.of(leading, fields.get(0), size, prefixes);
      // A row that ties with the cutoff comes first only if its morsel does.
      int tie = morsel < kept[types.size()].longs()[count - 1] ? 1 : 0;
      boolean tiesLose =
          tie == 0 && fields.size() == 1 && cutoffIsExact && Hashing.isPlainLong(leading.flat());
      int found = 0;
      for (int row = 0; row < size; row++) {
        if (prefixes[row] < cutoff
            || (prefixes[row] == cutoff
                && !tiesLose
                && SortField.compare(fields, batch.columns(), row, kept, count - 1) < tie)) {
          rows[found++] = row;
        }
      }
      return found;
    }

    private void cut() {
      int[] order = RadixSorter.sort(new Batch(kept, size()), untied(), context.serial());
      Vector[] best = spare;
      Batches.clear(best);
      Batches.append(kept, order, count, best);
      spare = kept;
      kept = best;
      hasCutoff = true;
      Vector last = new Vector(types.get(fields.get(0).position()));
      Vectors.append(kept[fields.get(0).position()], new int[] {count - 1}, 1, last);
      long[] prefix = new long[1];
      SortPrefixes.of(last, fields.get(0), 1, prefix);
      cutoff = prefix[0];
      cutoffIsExact = Hashing.isPlainLong(last);
      cutoffs.accept(last);
    }
  }
}
