package dev.anabranch.engine.aggregate;

import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate call's state for groups numbered from 0, with its FILTER, DISTINCT and ORDER BY.
 */
public interface CallState {
  /** For batches with the columns {@code input}. */
  static CallState of(AggregateCall call, List<Column> input, OperatorContext context) {
    CallState state =
        defers(call)
            ? new DeferredCall(call, input, context)
            : QuantileCall.takes(call)
                ? new QuantileCall(call, input, context)
                : new DirectCall(call, input);
    return call.filter() == null ? state : new FilteredCall(state, call, input);
  }

  /** Whether a call must see all of a group's rows before it accumulates any. */
  static boolean defers(AggregateCall call) {
    return call.distinct() || !call.order().isEmpty();
  }

  /** Whether even one group's state can go to disk. */
  static boolean spills(AggregateCall call) {
    return defers(call) || QuantileCall.takes(call);
  }

  /** Whether a group's state grows with its rows. */
  static boolean keepsRows(AggregateCall call) {
    return defers(call)
        || Functions.accumulator(call.function(), Batches.types(call.arguments())).keepsRows();
  }

  /** The columns that a call reads. */
  static List<Column> columns(AggregateCall call) {
    List<Column> columns = new ArrayList<>(call.arguments());
    call.order().forEach(key -> columns.add(key.column()));
    if (call.filter() != null) {
      columns.add(call.filter());
    }
    return columns;
  }

  void ensureGroups(int count);

  /** Adds each row to its group, or every row to group 0 if {@code groups} is null. */
  void add(int @Nullable [] groups, Vector[] input, int count);

  /** As {@code Accumulator.merge}, from a state of the same call. */
  void merge(CallState source, int[] sourceGroups, int[] targetGroups, int count);

  void finish(int from, int count, Vector out);

  /** The memory that it holds, and what {@link #finish} will need besides. */
  long retainedBytes();

  /** Lets it spill its buffered rows above that size. It must then not be the source of a merge. */
  default void spillBeyond(long bytes) {}

  /** Removes what it has on disk. */
  default void close() {}
}
