package dev.anabranch.engine.expression;

import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Evaluates expressions that read no column, with the same kernels that columns go through. */
public final class Constants {
  private static final Batch ONE_ROW = new Batch(new Vector[0], 1);

  private Constants() {}

  public static @Nullable Object evaluate(Expr expression, EvaluationContext context) {
    return evaluate(expression, context, new Bindings());
  }

  /** For an expression that reads only bound columns. */
  public static @Nullable Object evaluate(
      Expr expression, EvaluationContext context, Bindings bindings) {
    return compile(expression, context, bindings).get();
  }

  /** Gives the value under the bindings of the moment, to one thread at a time. */
  public static Supplier<@Nullable Object> compile(
      Expr expression, EvaluationContext context, Bindings bindings) {
    if (expression instanceof Expr.Literal literal) {
      return literal::value;
    }
    Evaluator evaluator = Evaluator.compile(List.of(expression), List.of(), context, bindings);
    return () -> Values.get(evaluator.evaluate(ONE_ROW)[0], 0);
  }
}
