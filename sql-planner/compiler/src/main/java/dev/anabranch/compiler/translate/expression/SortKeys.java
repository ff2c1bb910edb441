package dev.anabranch.compiler.translate.expression;

import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.validate.Conversions;
import dev.anabranch.engine.function.operator.DeclaredOrder;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.List;

/**
 * Wherever SQL orders a type such as an enum, it orders a key that is computed from the value
 * instead.
 */
public final class SortKeys {
  private SortKeys() {}

  /** The value itself, unless its type has an order of its own. */
  public static Expr of(Expr value) {
    return Conversions.sortKey(value);
  }

  static void refuse(DataType type, String function) {
    if (DeclaredOrder.appliesTo(type)) {
      throw SqlState.NOT_SUPPORTED.error(
          "'%s' is not supported for %s. Use ORDER BY, or cast to VARCHAR for the order of text.",
          function, type);
    }
  }

  /** {@code greatest} or {@code least}. */
  static Expr extreme(String name, List<Expr> given, ExpressionScope scope) {
    Conversions conversions = scope.conversions();
    if (given.stream().noneMatch(value -> DeclaredOrder.appliesTo(value.type()))) {
      return conversions.call(name, given);
    }
    List<Expr> values = conversions.unify(given, name).stream().map(scope::repeatable).toList();
    Expr best =
        scope.repeatable(conversions.call(name, values.stream().map(SortKeys::of).toList()));
    List<Expr> arms = new ArrayList<>();
    values.forEach(value -> arms.addAll(List.of(Exprs.test("=", of(value), best), value)));
    arms.add(Exprs.nullOf(values.get(0).type()));
    return new Expr.Case(arms, values.get(0).type());
  }

  /** The aggregate that orders these values rightly, whose arguments it changes to suit. */
  static String aggregate(String name, List<Expr> values) {
    if (values.stream().noneMatch(value -> DeclaredOrder.appliesTo(value.type()))) {
      return name;
    } else if (values.size() == 1 && (name.equals("min") || name.equals("max"))) {
      values.add(of(values.get(0)));
      return name + "_by";
    } else if (values.size() == 2 && name.matches("(min|max)_by|arg_(min|max)")) {
      values.set(1, of(values.get(1)));
    } else if (name.matches("percentile_disc|median|mode")) {
      refuse(values.get(0).type(), name);
    }
    return name;
  }
}
