package dev.anabranch.engine.scan;

import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.operator.InParameters;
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
import java.util.function.Supplier;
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

  /**
   * What holds for every row where the condition is true, or false if {@code negated}. It takes the
   * values of parameters and outer columns each time it is asked.
   */
  Supplier<Pruning> build(Expr condition, boolean negated) {
    if (isConstant(condition)) {
      return withValue(
          condition, value -> value.equals(!negated) ? Pruning.KEEP_ALL : Pruning.KEEP_NONE);
    } else if (condition instanceof Expr.And || condition instanceof Expr.Or) {
      List<Supplier<Pruning>> parts =
          condition.arguments().stream().map(p -> build(p, negated)).toList();
      return (condition instanceof Expr.And) != negated
          ? () -> all(get(parts))
          : () -> any(get(parts));
    } else if (condition instanceof Expr.In in) {
      Pruning listed = in(in, negated);
      return () -> listed;
    } else if (condition instanceof Expr.Call call) {
      return call(call.function(), call.arguments(), negated);
    }
    return compare(condition, Operator.EQUAL, negated ? Exprs.FALSE : Exprs.TRUE);
  }

  private Supplier<Pruning> call(String function, List<Expr> arguments, boolean negated) {
    return switch (function) {
      case "not" -> build(arguments.get(0), !negated);
      case "is true" -> negated ? PruningBuilder::keepAll : build(arguments.get(0), false);
      case "is false" -> negated ? PruningBuilder::keepAll : build(arguments.get(0), true);
      case "is null" -> nullTest(arguments.get(0), !negated);
      case "is not null" -> nullTest(arguments.get(0), negated);
      case "=" -> either(arguments, negated ? Operator.NOT_EQUAL : Operator.EQUAL);
      case "<>" -> either(arguments, negated ? Operator.EQUAL : Operator.NOT_EQUAL);
      case "<" -> either(arguments, negated ? Operator.GREATER_OR_EQUAL : Operator.LESS);
      case "<=" -> either(arguments, negated ? Operator.GREATER : Operator.LESS_OR_EQUAL);
      case ">" -> either(arguments, negated ? Operator.LESS_OR_EQUAL : Operator.GREATER);
      case ">=" -> either(arguments, negated ? Operator.LESS : Operator.GREATER_OR_EQUAL);
      case "is not distinct from" -> negated ? PruningBuilder::keepAll : notDistinct(arguments);
      case InParameters.NAME ->
          negated
              ? PruningBuilder::keepAll
              : anyEqual(arguments.get(0), arguments.subList(1, arguments.size()));
      case "like", "starts_with" ->
          negated || arguments.size() != 2
              ? PruningBuilder::keepAll
              : prefix(arguments.get(0), arguments.get(1), function.equals("like"));
      default -> PruningBuilder::keepAll;
    };
  }

  private Supplier<Pruning> anyEqual(Expr value, List<Expr> candidates) {
    List<Supplier<Pruning>> parts =
        candidates.stream()
            .map(candidate -> either(List.of(value, candidate), Operator.EQUAL))
            .toList();
    return () -> any(get(parts));
  }

  private Supplier<Pruning> nullTest(Expr value, boolean isNull) {
    Column column = columnOf(value);
    if (column == null) {
      return PruningBuilder::keepAll;
    }
    int field = field(column);
    return () -> isNull ? new Pruning.IsNull(field) : new Pruning.IsNotNull(field);
  }

  private Supplier<Pruning> notDistinct(List<Expr> sides) {
    Expr bothNull =
        Exprs.and(Exprs.test("is null", sides.get(0)), Exprs.test("is null", sides.get(1)));
    List<Supplier<Pruning>> parts = List.of(either(sides, Operator.EQUAL), build(bothNull, false));
    return () -> any(get(parts));
  }

  private Supplier<Pruning> either(List<Expr> sides, Operator operator) {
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
        : PruningBuilder::keepAll;
  }

  private Supplier<Pruning> compare(Expr side, Operator operator, Expr constant) {
    Column column = columnOf(side);
    return column == null
        ? PruningBuilder::keepAll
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

  private Supplier<Pruning> prefix(Expr text, Expr pattern, boolean hasWildcards) {
    Column column = columnOf(text);
    if (column == null || column.type().kind() != TypeKind.VARCHAR || !isConstant(pattern)) {
      return PruningBuilder::keepAll;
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

  private Supplier<Pruning> withValue(Expr constant, Function<Object, Pruning> use) {
    Supplier<@Nullable Object> compiled = context.compiledConstant(constant);
    return () -> {
      Object value;
      try {
        value = compiled.get();
      } catch (AnabranchException e) {
        return Pruning.KEEP_ALL; // The filter raises it, if a row gets that far.
      }
      return value == null ? Pruning.KEEP_NONE : use.apply(value);
    };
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

  private static Pruning keepAll() {
    return Pruning.KEEP_ALL;
  }

  private static List<Pruning> get(List<Supplier<Pruning>> parts) {
    List<Pruning> present = new ArrayList<>(parts.size());
    for (Supplier<Pruning> part : parts) {
      present.add(part.get());
    }
    return present;
  }

  static Pruning all(List<Pruning> parts) {
    List<Pruning> kept = new ArrayList<>(parts.size());
    for (Pruning part : parts) {
      if (part instanceof Pruning.And and) {
        kept.addAll(and.parts());
      } else if (part instanceof Pruning.Or or && or.parts().isEmpty()) {
        return Pruning.KEEP_NONE;
      } else {
        kept.add(part);
      }
    }
    return kept.size() == 1 ? kept.get(0) : new Pruning.And(kept);
  }

  private static Pruning any(List<Pruning> parts) {
    List<Pruning> kept = new ArrayList<>(parts.size());
    for (Pruning part : parts) {
      if (part instanceof Pruning.Or or) {
        kept.addAll(or.parts());
      } else if (part instanceof Pruning.And and && and.parts().isEmpty()) {
        return Pruning.KEEP_ALL;
      } else {
        kept.add(part);
      }
    }
    return kept.isEmpty() ? Pruning.KEEP_NONE : kept.size() == 1 ? kept.get(0) : asList(kept);
  }

  /** {@code id IN (?, ?)} arrives as equalities, and an index wants the list. */
  private static Pruning asList(List<Pruning> alternatives) {
    List<Object> values = new ArrayList<>();
    int field = -1;
    for (Pruning part : alternatives) {
      if (part instanceof Pruning.Compare equal
          && equal.operator() == Operator.EQUAL
          && (field < 0 || field == equal.field())) {
        field = equal.field();
        values.add(equal.value());
      } else if (part instanceof Pruning.In in && (field < 0 || field == in.field())) {
        field = in.field();
        values.addAll(in.values());
      } else {
        return new Pruning.Or(alternatives);
      }
    }
    return new Pruning.In(field, values);
  }
}
