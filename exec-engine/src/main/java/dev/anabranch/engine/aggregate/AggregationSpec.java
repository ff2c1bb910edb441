package dev.anabranch.engine.aggregate;

import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import java.util.List;

/**
 * What an aggregation computes.
 *
 * @param input the keys, then whatever the calls read
 * @param seeds the keys of groups that exist even with no rows
 * @param ordered whether each group must see its rows in the input's order
 */
public record AggregationSpec(
    List<Column> input, int keyCount, List<AggregateCall> calls, Batch seeds, boolean ordered) {
  /** Without keys there is nothing to partition, so only some calls can spill. */
  boolean canSpill() {
    return keyCount > 0 || calls.stream().anyMatch(CallState::spills);
  }

  List<DataType> keyTypes() {
    return Batches.types(input.subList(0, keyCount));
  }
}
