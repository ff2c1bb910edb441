package dev.anabranch.engine.relational;

import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.Flow;
import dev.anabranch.engine.operator.FlowStream;
import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.Source;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Vector;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads its input in order, and no further than it must. */
public record LimitOperator(
    Operator input, Supplier<RowRange> limit, List<DataType> types, OperatorContext context)
    implements Operator {
  private static final long FEW_ROWS = 65_536;

  @Override
  public Flow open() {
    RowRange range = limit.get();
    if (range.start() == range.end()) {
      return Flow.EMPTY;
    } else if (range.equals(RowRange.ALL)) {
      return input.open();
    }
    BatchStream rows = new FlowStream(input.open(), context, range.end() <= FEW_ROWS);
    return Flow.of(Source.of(1, morsel -> cut(rows, range)), rows::close);
  }

  private BatchStream cut(BatchStream rows, RowRange range) {
    Vector[] part = Batches.newVectors(types);
    return new BatchStream() {
      private long seen;

      @Override
      public @Nullable Batch next() {
        while (seen < range.end()) {
          Batch batch = rows.next();
          if (batch == null) {
            return null;
          }
          long from = Math.max(0, range.start() - seen);
          long count = Math.min(batch.size(), range.end() - seen) - from;
          seen += batch.size();
          if (count == batch.size()) {
            return batch;
          } else if (count > 0) {
            int[] kept = Batches.range((int) from, (int) count);
            return Batches.gather(batch.columns(), kept, kept.length, part);
          }
        }
        return null;
      }
    };
  }
}
