package dev.anabranch.engine.aggregate;

import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.Accumulator;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A call whose rows go straight to its accumulator. */
final class DirectCall implements CallState {
  private final int[] arguments;
  private final Accumulator accumulator;

  DirectCall(AggregateCall call, List<Column> input) {
    this.arguments = Batches.positions(call.arguments(), input);
    this.accumulator = Functions.accumulator(call.function(), Batches.types(call.arguments()));
  }

  @Override
  public void ensureGroups(int count) {
    accumulator.ensureGroups(count);
  }

  @Override
  public void add(int @Nullable [] groups, Vector[] input, int count) {
    if (groups == null) {
      accumulator.addToGroup(0, Batches.pick(input, arguments), count);
    } else {
      accumulator.add(groups, Batches.pick(input, arguments), count);
    }
  }

  @Override
  public void merge(CallState source, int[] sourceGroups, int[] targetGroups, int count) {
    accumulator.merge(((DirectCall) source).accumulator, sourceGroups, targetGroups, count);
  }

  @Override
  public void finish(int from, int count, Vector out) {
    accumulator.finish(from, count, out);
  }

  @Override
  public long retainedBytes() {
    return accumulator.retainedBytes();
  }
}
