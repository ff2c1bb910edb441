package dev.anabranch.compiler.rewrite;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.validate.Literals;
import dev.anabranch.engine.expression.Constants;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.function.operator.InParameters;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Constant folding and boolean simplification: rewrites an expression into one with the same value
 * on every row, null included. Constants fold with the engine's own evaluator, so a literal and a
 * column give the same answer.
 *
 * <pre>
 * NOT (x &gt;= 2 + 3) AND TRUE  =&gt;  x &lt; 5
 * </pre>
 */
public final class Simplifier implements Expr.Visitor<Expr> {
  private final EvaluationContext context;

  public Simplifier(EvaluationContext context) {
    this.context = context;
  }

  /** Bottom up: each visit is given an expression whose arguments are already simple. */
  public Expr simplify(Expr expression) {
    return expression.mapArguments(this::simplify).accept(this);
  }

  /** The expression with the present values of its parameters. It is only for estimates. */
  public Expr peek(Expr expression) {
    Expr known = withValues(expression);
    return known == expression ? expression : simplify(known);
  }

  private Expr withValues(Expr expression) {
    if (expression instanceof Expr.Parameter parameter
        && parameter.index() < context.parameters().size()) {
      Object value = context.parameters().get(parameter.index());
      return as(
          value == null ? Exprs.nullOf(DataType.NULL) : Literals.ofScalar(value), parameter.type());
    }
    return expression.mapArguments(this::withValues);
  }

  @Override
  public Expr visit(Expr.Column column) {
    return column;
  }

  @Override
  public Expr visit(Literal literal) {
    return literal;
  }

  @Override
  public Expr visit(Expr.Parameter parameter) {
    return parameter;
  }

  @Override
  public Expr visit(Expr.Call call) {
    Literal folded = fold(call);
    if (folded != null) {
      return folded;
    } else if (Functions.isStrict(call) && call.arguments().stream().anyMatch(Simplifier::isNull)) {
      return Exprs.nullOf(call.type());
    }
    if (call.function().equals(InParameters.NAME) && call.arguments().get(1) instanceof Literal) {
      // Only a peek puts literals here.
      return new Expr.In(
          call.arguments().get(0),
          call.arguments().stream()
              .skip(1)
              .map(known -> requireNonNull(((Literal) known).value()))
              .toList(),
          false);
    }
    return call.function().equals("not")
        ? Logic.not(call.arguments().get(0))
        : ComparisonNormalizer.simplify(call, this);
  }

  @Override
  public Expr visit(Expr.Cast cast) {
    return cast.value().type().equals(cast.type())
        ? cast.value()
        : Objects.requireNonNullElse(fold(cast), cast);
  }

  @Override
  public Expr visit(Expr.And and) {
    return Logic.simplify(and);
  }

  @Override
  public Expr visit(Expr.Or or) {
    return Logic.simplify(or);
  }

  @Override
  public Expr visit(Expr.Case choice) {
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

  @Override
  public Expr visit(Expr.Coalesce coalesce) {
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

  @Override
  public Expr visit(Expr.In in) {
    Literal folded = fold(in);
    return folded != null ? folded : ComparisonNormalizer.simplify(in, this);
  }

  @Override
  public Expr visit(Expr.HigherOrder call) {
    return new Expr.HigherOrder(
        call.form(), call.arguments(), call.parameters(), simplify(call.body()), call.type());
  }

  @Override
  public Expr visit(Expr.GetField get) {
    return Objects.requireNonNullElse(fold(get), get);
  }

  /**
   * The value of an operation on literals; null if it is none, or fails and so must fail per row.
   */
  @Nullable Literal fold(Expr expression) {
    if (!expression.arguments().stream().allMatch(Literal.class::isInstance)
        || Functions.variesByExecution(expression)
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

  private static Expr as(Expr value, DataType type) {
    return isNull(value) ? Exprs.nullOf(type) : Exprs.cast(value, type);
  }

  public static boolean isNull(Expr expression) {
    return expression instanceof Literal literal && literal.value() == null;
  }
}
