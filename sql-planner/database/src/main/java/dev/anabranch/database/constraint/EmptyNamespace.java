package dev.anabranch.database.constraint;

import dev.anabranch.compiler.syntax.At;
import dev.anabranch.compiler.validate.Namespace;
import dev.anabranch.compiler.validate.Relation;
import dev.anabranch.engine.expression.Constants;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * For binding what must mean the same in every statement: it refuses all else with {@code 0A000}.
 */
public record EmptyNamespace(EvaluationContext context) implements Namespace {
  @Override
  public Relation relation(List<String> name, @Nullable At at) {
    throw refusal();
  }

  @Override
  public Plan tableFunction(String name, List<@Nullable Object> arguments, @Nullable At at) {
    throw refusal();
  }

  @Override
  public String mergeBase(String left, String right) {
    throw refusal();
  }

  @Override
  public @Nullable Object evaluate(Expr constant) {
    if (Exprs.contains(constant, Functions::variesByExecution)) {
      throw refusal();
    }
    return Constants.evaluate(constant, context);
  }

  private static AnabranchException refusal() {
    return SqlState.NOT_SUPPORTED.error("The expression depends on when and where it runs.");
  }
}
