package dev.anabranch.engine.sort;

import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.Flow;
import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.Source;
import dev.anabranch.engine.operator.Spool;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/**
 * A stable sort: rows that tie keep the order of the input.
 *
 * @param together rows that are equal in this many leading fields stay in one morsel, as a window's
 *     partitions must; -1 to cut anywhere
 */
public record SortOperator(
    Operator input,
    List<DataType> types,
    List<SortField> fields,
    int together,
    OperatorContext context)
    implements Operator {
  private static final int MORSEL_ROWS = 32_768;

  @Override
  public Flow open() {
    return sort(
        new Spool(context, types, "a sort", RadixSorter.bytesPerRow(types, fields))
            .fill(input.open()));
  }

  Flow sort(Spool spool) {
    Batch all = spool.concat();
    if (all == null && fields.isEmpty()) {
      return Flow.of(Source.of(1, morsel -> spool.rows().stream())).onClose(spool::close);
    } else if (all == null) {
      try (spool) {
        BatchStream sorted = ExternalSort.sort(spool.rows(), fields, context);
        return Flow.of(Source.of(1, morsel -> sorted)).onClose(sorted::close);
      }
    }
    int[] order = RadixSorter.sort(all, fields, context);
    List<Integer> cuts = new ArrayList<>(List.of(0));
    for (int start = 0; start < order.length; start = cuts.get(cuts.size() - 1)) {
      cuts.add(morselEnd(all, order, start));
    }
    Source source =
        Source.of(
            cuts.size() - 1,
            morsel ->
                Batches.slices(
                    all.columns(),
                    order,
                    cuts.get(morsel),
                    cuts.get(morsel + 1),
                    context.batchRows()));
    return Flow.of(source).onClose(spool::close);
  }

  private int morselEnd(Batch all, int[] order, int start) {
    int end = Math.min(order.length, start + MORSEL_ROWS);
    if (together < 0) {
      return end;
    }
    List<SortField> leading = fields.subList(0, together);
    Vector[] columns = all.columns();
    return SortField.firstWhere(
        end,
        order.length,
        at -> SortField.compare(leading, columns, order[end - 1], columns, order[at]) != 0);
  }
}
