package dev.anabranch.engine.expression;

import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vectors;
import java.util.List;

/** Finds the rows of a batch where a condition is true, on one thread. */
public final class Selector {
  private final ActiveRows scope;
  private final Condition condition;

  private Selector(ActiveRows scope, Expr condition) {
    this.scope = scope;
    this.condition = Conditions.compile(condition, scope, true);
  }

  public static Selector compile(
      Expr condition, List<Column> input, EvaluationContext context, Bindings bindings) {
    return new Selector(new ActiveRows(input, context, bindings), condition);
  }

  /** Puts the rows into {@code rowsOut}, ascending, and counts them. It needs room for all rows. */
  public int select(Batch batch, int[] rowsOut) {
    scope.enter(batch);
    int count = batch.size();
    return count == 0 ? 0 : condition.select(Vectors.allRows(count), count, rowsOut);
  }
}
