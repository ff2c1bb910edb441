package dev.anabranch.engine.join;

import dev.anabranch.engine.operator.Source;
import dev.anabranch.engine.plan.Plan.JoinKind;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * The last phase of a join that preserves its build side: once all probing is done, it returns the
 * build rows that qualify, such as an outer join's unmatched ones, with nulls for the probe side.
 */
record BuildTail(JoinTable table, int batchRows) implements Source {
  private static final int MORSEL_ROWS = 32_768;

  @Override
  public int morselCount() {
    return (table.rows.size() + MORSEL_ROWS - 1) / MORSEL_ROWS;
  }

  @Override
  public Reader newReader() {
    JoinSpec spec = table.spec;
    PairColumns outputs = new PairColumns(spec.outputs(), table);
    Batch nulls = new Batch(new Vector[spec.probe().size()], 1);
    for (int i = 0; i < nulls.columns().length; i++) {
      nulls.columns()[i] = Values.single(spec.probe().get(i).type(), null);
    }
    int[] rows = new int[Math.min(batchRows, table.rows.size())];
    int[] zeros = new int[rows.length];
    return new Reader() {
      private int position;
      private int end;

      @Override
      public void open(int morsel) {
        position = morsel * MORSEL_ROWS;
        end = Math.min(table.rows.size(), position + MORSEL_ROWS);
      }

      @Override
      public @Nullable Batch next() {
        if (position == end) {
          return null;
        }
        int count = 0;
        for (; position < end && count < rows.length; position++) {
          rows[count] = position;
          count += Verdict.returnsRow(spec.kind(), table.verdict(position)) ? 1 : 0;
        }
        Batch batch = outputs.gather(nulls, zeros, rows, count, false);
        if (spec.kind() == JoinKind.MARK) {
          Vector mark = batch.column(batch.columns().length - 1);
          mark.reset(count);
          for (int i = 0; i < count; i++) {
            Verdict.write(table.verdict(rows[i]), mark, i);
          }
        }
        return batch;
      }
    };
  }
}
