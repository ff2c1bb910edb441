package dev.anabranch.engine.expression;

import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.util.List;

/** Computes expressions over batches, on one thread. A repeated subexpression runs once. */
public final class Evaluator {
  private final ActiveRows scope;
  private final Node[] nodes;
  private final Vector[] results;

  private Evaluator(ActiveRows scope, List<? extends Expr> expressions) {
    this.scope = scope;
    this.nodes = scope.compileAll(expressions);
    this.results = new Vector[nodes.length];
  }

  public static Evaluator compile(
      List<? extends Expr> expressions,
      List<Column> input,
      EvaluationContext context,
      Bindings bindings) {
    return new Evaluator(new ActiveRows(input, context, bindings), expressions);
  }

  /** A vector in any encoding for each expression, valid until the next call or input batch. */
  public Vector[] evaluate(Batch batch) {
    scope.enter(batch);
    for (int i = 0; i < nodes.length; i++) {
      results[i] = nodes[i].get();
    }
    return results;
  }
}
