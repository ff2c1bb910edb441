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
import java.util.stream.Stream;

/**
 * Sorts only the rows that could be among the first {@code count} of a sort. Each thread keeps its
 * best, and drops at one comparison a row that comes after all of them.
 */
public record TopRows(
    Operator input,
    List<DataType> types,
    List<SortField> fields,
    int count,
    OperatorContext context)
    implements Operator {
  /** Beyond this, a whole sort is as quick. */
  public static final int MAX_COUNT = 32_768;

  private static final String PURPOSE = "the first rows of a sort";
  private static final int MIN_ROWS_BETWEEN_SORTS = 1024;

  /** Returns the candidates sorted, with ties in the input's order as in a whole sort. */
  @Override
  public Flow open() {
    try (Spool candidates = new Spool(context, withMorsel(), PURPOSE, 0)) {
      Drain.into(input.open(), context, () -> new Best(candidates.newSink())).forEach(Best::handOn);
      List<SortField> untied = new ArrayList<>(fields);
      untied.add(new SortField(types.size(), false, false));
      Operator rows = () -> Flow.of(Source.of(1, morsel -> candidates.rows().stream()));
      return new SortOperator(rows, withMorsel(), untied, -1, context)
          .open()
          .through(
              Transform.mapping(
                  () ->
                      batch ->
                          new Batch(Arrays.copyOf(batch.columns(), types.size()), batch.size())));
    }
  }

  private List<DataType> withMorsel() {
    return Stream.concat(types.stream(), Stream.of(DataType.BIGINT)).toList();
  }

  private final class Best implements Sink {
    private final Sink candidates;
    private final Reservation reservation = context.memory().reservation(PURPOSE);
    private Vector[] kept = Batches.newVectors(withMorsel());
    private Vector[] spare = Batches.newVectors(withMorsel());
    private int[] rows = {};

    /** Whether the first {@code count} kept rows are sorted, the last of them being the bar. */
    private boolean hasBar;

    Best(Sink candidates) {
      this.candidates = candidates;
    }

    private int size() {
      return kept[types.size()].size();
    }

    @Override
    public void accept(Batch batch, long morsel) {
      int found = hasBar ? beatBar(batch) : batch.size();
      if (found == 0) {
        return;
      }
      for (int column = 0; column < types.size(); column++) {
        Vectors.append(
            batch.column(column), hasBar ? rows : Vectors.allRows(found), found, kept[column]);
      }
      Vector morsels = kept[types.size()];
      morsels.resize(morsels.size() + found);
      Arrays.fill(morsels.longs(), morsels.size() - found, morsels.size(), morsel);
      if (size() >= count + Math.max(count, MIN_ROWS_BETWEEN_SORTS)) {
        cut();
      }
      // The next batch may double the kept rows' arrays.
      if (!context.tryWork(
          reservation, 2 * Batches.retainedBytes(kept) + Batches.retainedBytes(spare))) {
        handOn();
      }
    }

    /** Passes its rows on and starts over: at the end, or when they are too wide to keep. */
    void handOn() {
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
      hasBar = false;
      reservation.close();
    }

    private int beatBar(Batch batch) {
      rows = Batches.room(rows, batch.size());
      int candidates = notAfterBar(batch.column(fields.get(0).position()).flat(), batch.size());
      int found = 0;
      for (int i = 0; i < candidates; i++) {
        rows[found] = rows[i];
        found += SortField.compare(fields, batch.columns(), rows[i], kept, count - 1) < 0 ? 1 : 0;
      }
      return found;
    }

    /** A quick first pass, for a leading key of plain longs. */
    private int notAfterBar(Vector leading, int size) {
      Vector bar = kept[fields.get(0).position()];
      if (!Hashing.isPlainLong(leading) || !Hashing.isPlainLong(bar)) {
        System.arraycopy(Vectors.allRows(size), 0, rows, 0, size);
        return size;
      }
      long flip = fields.get(0).descending() ? -1 : 0;
      long limit = bar.longs()[count - 1] ^ flip;
      long[] values = leading.longs();
      int found = 0;
      for (int row = 0; row < size; row++) {
        if ((values[row] ^ flip) <= limit) {
          rows[found++] = row;
        }
      }
      return found;
    }

    private void cut() {
      int[] order = RadixSorter.sort(new Batch(kept, size()), fields, context.serial());
      Vector[] best = spare;
      Batches.clear(best);
      Batches.append(kept, order, count, best);
      spare = kept;
      kept = best;
      hasBar = true;
    }
  }
}
