package dev.anabranch.compiler.optimize;

import dev.anabranch.engine.expression.Constants;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites an expression into one with the same value on every row, null included. Constants fold
 * with the engine's own evaluator, so a literal and a column give the same answer.
 */
final class Simplifier {
  private final EvaluationContext context;

  Simplifier(EvaluationContext context) {
    this.context = context;
  }

  Expr simplify(Expr expression) {
    if (expression instanceof Expr.Column || expression instanceof Literal) {
      return expression;
    }
    return simplifyTop(expression.mapArguments(this::simplify));
  }

  private Expr simplifyTop(Expr expression) {
    if (expression instanceof Expr.And || expression instanceof Expr.Or) {
      return Logic.simplify(expression);
    } else if (expression instanceof Expr.Case choice) {
      return simplifyCase(choice);
    } else if (expression instanceof Expr.Coalesce coalesce) {
      return simplifyCoalesce(coalesce);
    } else if (expression instanceof Expr.Cast cast && cast.value().type().equals(cast.type())) {
      return cast.value();
    }
    Literal folded = fold(expression);
    if (folded != null) {
      return folded;
    } else if (expression instanceof Expr.In in) {
      return ComparisonNormalizer.simplify(in, this);
    } else if (expression instanceof Expr.Call call) {
      if (Functions.isStrict(call.function())
          && call.arguments().stream().anyMatch(Simplifier::isNull)) {
        return Exprs.nullOf(call.type());
      }
      return call.function().equals("not")
          ? Logic.not(call.arguments().get(0))
          : ComparisonNormalizer.simplify(call, this);
    }
    return expression;
  }

  /**
   * The value of an operation on literals; null if it is none, or fails and so must fail per row.
   */
  @Nullable Literal fold(Expr expression) {
    if (expression instanceof Expr.Parameter
        || !expression.arguments().stream().allMatch(Literal.class::isInstance)
        || (expression instanceof Expr.Call call && variesByExecution(call))
        || expression.type().kind().isNested()) {
      return null;
    }
    try {
      return new Literal(Constants.evaluate(expression, context), expression.type());
    } catch (AnabranchException e) {
      if (e.state() == SqlState.CANCELLED) {
        throw e;
      }
      return null;
    }
  }

  /** Only calls without arguments, such as {@code now()}, read the statement's context. */
  private static boolean variesByExecution(Expr.Call call) {
    return call.arguments().isEmpty() || !Functions.isDeterministic(call.function());
  }

  private static Expr simplifyCase(Expr.Case choice) {
    List<Expr> arguments = choice.arguments();
    List<Expr> kept = new ArrayList<>();
    Expr otherwise = arguments.get(arguments.size() - 1);
    for (int i = 0; i + 1 < arguments.size(); i += 2) {
      if (arguments.get(i).equals(Exprs.TRUE)) {
        otherwise = arguments.get(i + 1);
        break;
      } else if (!(arguments.get(i) instanceof Literal)) {
        kept.addAll(arguments.subList(i, i + 2));
      }
    }
    kept.add(otherwise);
    return kept.size() == 1 ? as(otherwise, choice.type()) : choice.withArguments(kept);
  }

  private static Expr simplifyCoalesce(Expr.Coalesce coalesce) {
    List<Expr> kept = new ArrayList<>();
    for (Expr argument : coalesce.arguments()) {
      if (!isNull(argument)) {
        kept.add(argument);
        if (argument instanceof Literal) {
          break;
        }
      }
    }
    return switch (kept.size()) {
      case 0 -> Exprs.nullOf(coalesce.type());
      case 1 -> as(kept.get(0), coalesce.type());
      default -> coalesce.withArguments(kept);
    };
  }

  private static Expr as(Expr value, DataType type) {
    return isNull(value) ? Exprs.nullOf(type) : Exprs.cast(value, type);
  }

  static boolean isNull(Expr expression) {
    return expression instanceof Literal literal && literal.value() == null;
  }
}
