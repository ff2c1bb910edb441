package dev.anabranch.engine.window;

import dev.anabranch.engine.aggregate.CallState;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.Flow;
import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.Pipeline;
import dev.anabranch.engine.operator.Source;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan.SortKey;
import dev.anabranch.engine.plan.WindowCall;
import dev.anabranch.engine.sort.PartitionedSort;
import dev.anabranch.engine.sort.SortField;
import dev.anabranch.engine.sort.SortOperator;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Sorts by partition and order, then computes the window calls over chunks of whole partitions. A
 * partition too large for memory is spilled and read a page at a time, unless a call's state grows
 * with its rows. The output is the input's columns, then the results.
 */
public record WindowOperator(
    Operator input,
    List<Column> columns,
    List<Column> partition,
    List<SortKey> order,
    List<WindowCall> calls,
    OperatorContext context)
    implements Operator {

  private static final int ROWS_BETWEEN_CHECKS = 1 << 14;

  /** The columns that a call reads. */
  public static List<Column> columns(WindowCall call) {
    List<Column> columns = CallState.columns(call.call());
    for (WindowCall.Bound bound : List.of(call.frame().start(), call.frame().end())) {
      if (bound.value() != null) {
        columns.add(bound.value());
      }
    }
    return columns;
  }

  List<SortField> partitionFields() {
    return partition.stream().map(c -> new SortField(columns.indexOf(c), false, false)).toList();
  }

  List<SortField> orderFields() {
    return SortField.of(order, columns);
  }

  List<SortField> peerFields() {
    return Stream.concat(orderFields().stream(), partitionFields().stream()).toList();
  }

  /** Lets a loop over a long partition be cancelled. */
  void checkAt(int row) {
    if ((row & (ROWS_BETWEEN_CHECKS - 1)) == 0) {
      context.check();
    }
  }

  @Override
  public Flow open() {
    List<SortField> fields = new ArrayList<>(partitionFields());
    fields.addAll(orderFields());
    Operator sort =
        partition.isEmpty()
            ? new SortOperator(input, Batches.types(columns), fields, 0, context)
            : new PartitionedSort(input, Batches.types(columns), fields, partition.size(), context);
    return sort.open().map(sorted -> new Pipeline(windowed(sorted.source()), List.of()), () -> {});
  }

  private Source windowed(Source sorted) {
    return new Source() {
      @Override
      public int morselCount() {
        return sorted.morselCount();
      }

      @Override
      public Reader newReader() {
        return new WindowReader(WindowOperator.this, sorted.newReader());
      }
    };
  }
}
