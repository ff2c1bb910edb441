package dev.anabranch.engine.scan;

import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.Pruning.Operator;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Derives from a filter what statistics can rule out. {@code cast(id AS BIGINT) > ? + 1 AND name
 * LIKE 'ab%c'} with 4 for the parameter becomes {@code id > 5 AND name STARTS_WITH 'ab'}.
 */
final class PruningBuilder {
  private static final int MAX_EXCLUDED_VALUES = 16;

  private final Plan.Scan scan;
  private final OperatorContext context;

  PruningBuilder(Plan.Scan scan, OperatorContext context) {
    this.scan = scan;
    this.context = context;
  }

  /** What holds for every row where the condition is true, or false if {@code negated}. */
  Pruning build(Expr condition, boolean negated) {
    if (isConstant(condition)) {
      return withValue(
          condition, value -> value.equals(!negated) ? Pruning.KEEP_ALL : Pruning.KEEP_NONE);
    } else if (condition instanceof Expr.And || condition instanceof Expr.Or) {
      List<Pruning> parts = condition.arguments().stream().map(p -> build(p, negated)).toList();
      return (condition instanceof Expr.And) != negated ? all(parts) : any(parts);
    } else if (condition instanceof Expr.In in) {
      return in(in, negated);
    } else if (condition instanceof Expr.Call call) {
      return call(call.function(), call.arguments(), negated);
    }
    return compare(condition, Operator.EQUAL, negated ? Exprs.FALSE : Exprs.TRUE);
  }

  private Pruning call(String function, List<Expr> arguments, boolean negated) {
    return switch (function) {
      case "not" -> build(arguments.get(0), !negated);
      case "is true" -> negated ? Pruning.KEEP_ALL : build(arguments.get(0), false);
      case "is false" -> negated ? Pruning.KEEP_ALL : build(arguments.get(0), true);
      case "is null" -> nullTest(arguments.get(0), !negated);
      case "is not null" -> nullTest(arguments.get(0), negated);
      case "=" -> either(arguments, negated ? Operator.NOT_EQUAL : Operator.EQUAL);
      case "<>" -> either(arguments, negated ? Operator.EQUAL : Operator.NOT_EQUAL);
      case "<" -> either(arguments, negated ? Operator.GREATER_OR_EQUAL : Operator.LESS);
      case "<=" -> either(arguments, negated ? Operator.GREATER : Operator.LESS_OR_EQUAL);
      case ">" -> either(arguments, negated ? Operator.LESS_OR_EQUAL : Operator.GREATER);
      case ">=" -> either(arguments, negated ? Operator.LESS : Operator.GREATER_OR_EQUAL);
      case "is not distinct from" -> negated ? Pruning.KEEP_ALL : notDistinct(arguments);
      case "like", "starts_with" ->
          negated || arguments.size() != 2
              ? Pruning.KEEP_ALL
              : prefix(arguments.get(0), arguments.get(1), function.equals("like"));
      default -> Pruning.KEEP_ALL;
    };
  }

  private Pruning nullTest(Expr value, boolean isNull) {
    Column column = columnOf(value);
    if (column == null) {
      return Pruning.KEEP_ALL;
    }
    return isNull ? new Pruning.IsNull(field(column)) : new Pruning.IsNotNull(field(column));
  }

  private Pruning notDistinct(List<Expr> sides) {
    Expr bothNull =
        Exprs.and(Exprs.test("is null", sides.get(0)), Exprs.test("is null", sides.get(1)));
    return any(List.of(either(sides, Operator.EQUAL), build(bothNull, false)));
  }

  private Pruning either(List<Expr> sides, Operator operator) {
    if (isConstant(sides.get(1))) {
      return compare(sides.get(0), operator, sides.get(1));
    }
    Operator mirrored =
        switch (operator) {
          case LESS -> Operator.GREATER;
          case LESS_OR_EQUAL -> Operator.GREATER_OR_EQUAL;
          case GREATER -> Operator.LESS;
          case GREATER_OR_EQUAL -> Operator.LESS_OR_EQUAL;
          default -> operator;
        };
    return isConstant(sides.get(0))
        ? compare(sides.get(1), mirrored, sides.get(0))
        : Pruning.KEEP_ALL;
  }

  private Pruning compare(Expr side, Operator operator, Expr constant) {
    Column column = columnOf(side);
    return column == null
        ? Pruning.KEEP_ALL
        : withValue(constant, value -> compare(column, operator, value));
  }

  private Pruning compare(Column column, Operator operator, Object value) {
    CastUnwrapping.Floor floor = CastUnwrapping.floor(value, column.type());
    if (floor == null) {
      return Pruning.KEEP_ALL;
    } else if (floor.exact()) {
      return new Pruning.Compare(field(column), operator, floor.value());
    }
    return switch (operator) {
      case EQUAL -> Pruning.KEEP_NONE;
      case LESS, LESS_OR_EQUAL ->
          new Pruning.Compare(field(column), Operator.LESS_OR_EQUAL, floor.value());
      case GREATER, GREATER_OR_EQUAL ->
          new Pruning.Compare(field(column), Operator.GREATER, floor.value());
      default -> Pruning.KEEP_ALL;
    };
  }

  private Pruning in(Expr.In in, boolean negated) {
    Column column = columnOf(in.value());
    if (column == null || (negated && in.constants().size() > MAX_EXCLUDED_VALUES)) {
      return Pruning.KEEP_ALL;
    } else if (negated) {
      return all(in.constants().stream().map(v -> compare(column, Operator.NOT_EQUAL, v)).toList());
    }
    List<Object> values = new ArrayList<>();
    for (Object constant : in.constants()) {
      CastUnwrapping.Floor floor = CastUnwrapping.floor(constant, column.type());
      if (floor == null) {
        return Pruning.KEEP_ALL;
      } else if (floor.exact()) {
        values.add(floor.value());
      }
    }
    return values.isEmpty() ? Pruning.KEEP_NONE : new Pruning.In(field(column), values);
  }

  private Pruning prefix(Expr text, Expr pattern, boolean hasWildcards) {
    Column column = columnOf(text);
    if (column == null || column.type().kind() != TypeKind.VARCHAR || !isConstant(pattern)) {
      return Pruning.KEEP_ALL;
    }
    return withValue(
        pattern,
        value -> {
          String prefix = hasWildcards ? ((String) value).split("[%_\\\\]", 2)[0] : (String) value;
          return prefix.isEmpty()
              ? Pruning.KEEP_ALL
              : new Pruning.Compare(field(column), Operator.STARTS_WITH, prefix);
        });
  }

  private Pruning withValue(Expr constant, Function<Object, Pruning> use) {
    Object value;
    try {
      value = context.constant(constant);
    } catch (AnabranchException e) {
      return Pruning.KEEP_ALL; // The filter raises it, if a row gets that far.
    }
    return value == null ? Pruning.KEEP_NONE : use.apply(value);
  }

  private boolean isConstant(Expr expression) {
    return !Exprs.contains(expression, scan.columns()::contains)
        && Functions.isDeterministic(expression);
  }

  /** The scanned column that the expression is, below any casts that lose nothing. */
  private @Nullable Column columnOf(Expr expression) {
    return CastUnwrapping.withoutLosslessCasts(expression) instanceof Column column
            && scan.columns().contains(column)
            && !column.type().kind().isNested()
        ? column
        : null;
  }

  int field(Column column) {
    return scan.fields().get(scan.columns().indexOf(column));
  }

  static Pruning all(List<Pruning> parts) {
    List<Pruning> kept = parts.stream().filter(part -> !part.equals(Pruning.KEEP_ALL)).toList();
    if (kept.contains(Pruning.KEEP_NONE)) {
      return Pruning.KEEP_NONE;
    }
    return kept.size() == 1 ? kept.get(0) : new Pruning.And(kept);
  }

  private static Pruning any(List<Pruning> parts) {
    List<Pruning> kept = parts.stream().filter(part -> !part.equals(Pruning.KEEP_NONE)).toList();
    if (kept.contains(Pruning.KEEP_ALL)) {
      return Pruning.KEEP_ALL;
    }
    return kept.size() == 1 ? kept.get(0) : new Pruning.Or(kept);
  }
}
