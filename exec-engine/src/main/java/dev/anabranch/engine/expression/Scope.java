package dev.anabranch.engine.expression;

import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.vector.Batch;
import java.util.List;

final class Scope {
  Scope(List<Column> input, EvaluationContext context, Bindings bindings) {}

  Node[] compileAll(List<? extends Expr> expressions) {
    return new Node[expressions.size()];
  }

  void enter(Batch batch) {}
}
