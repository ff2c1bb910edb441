package dev.anabranch.engine.relational;

import dev.anabranch.engine.expression.Evaluator;
import dev.anabranch.engine.expression.Selector;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.Transform;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** Filters and projections. */
public final class RowTransforms {
  private RowTransforms() {}

  /** Keeps the rows where the condition is true, and the first {@code outputCount} columns. */
  public static Transform filter(
      Expr condition, List<Column> input, int outputCount, OperatorContext context) {
    List<DataType> outputs = Batches.types(input.subList(0, outputCount));
    return Transform.mapping(
        () ->
            new UnaryOperator<>() {
              private final Selector selector = context.selector(condition, input);
              private final Vector[] kept = Batches.newVectors(outputs);
              private int[] rows = {};

              @Override
              public Batch apply(Batch batch) {
                rows = Batches.room(rows, batch.size());
                int count = selector.select(batch, rows);
                return count == batch.size()
                    ? new Batch(Arrays.copyOf(batch.columns(), outputCount), count)
                    : Batches.gather(batch.columns(), rows, count, kept);
              }
            });
  }

  /** The operator's rows as these expressions of its columns. */
  public static Operator project(
      Operator operator, List<Column> input, List<? extends Expr> values, OperatorContext context) {
    if (values.equals(input)) {
      return operator;
    }
    int[] positions = values.stream().mapToInt(input::indexOf).toArray();
    if (Arrays.stream(positions).allMatch(position -> position >= 0)) {
      return operator.through(pick(positions));
    }
    return operator.through(
        Transform.mapping(
            () -> {
              Evaluator evaluator = context.evaluator(values, input);
              return batch -> new Batch(evaluator.evaluate(batch), batch.size());
            }));
  }

  public static Transform pick(int[] positions) {
    return Transform.mapping(
        () -> batch -> new Batch(Batches.pick(batch.columns(), positions), batch.size()));
  }
}
