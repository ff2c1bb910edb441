package dev.anabranch.database.history;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The part of a query's filter that can be applied to the stored rows of every version. */
final class VersionFilter {
  private final Pruning pruning;
  private final IntUnaryOperator columnOf;

  /** {@code columnOf} gives the table's column for a field of the query, or else -1. */
  VersionFilter(Pruning pruning, IntUnaryOperator columnOf) {
    this.pruning = pruning;
    this.columnOf = columnOf;
  }

  /** The same, without its tests of any other column. */
  VersionFilter within(Set<Integer> columns) {
    return new VersionFilter(
        pruning,
        field -> columns.contains(columnOf.applyAsInt(field)) ? columnOf.applyAsInt(field) : -1);
  }

  /** Leaves out rows that the query does not want. {@code values} are the table's columns. */
  Plan apply(Plan rows, List<? extends Expr> values) {
    Expr condition = condition(pruning, values);
    return condition.equals(Exprs.TRUE) ? rows : new Plan.Filter(rows, condition);
  }

  private Expr condition(Pruning part, List<? extends Expr> values) {
    if (part instanceof Pruning.And and) {
      return Exprs.and(and.parts().stream().map(each -> condition(each, values)).toList());
    } else if (part instanceof Pruning.Or or) {
      List<Expr> parts =
          or.parts().stream().map(each -> condition(each, values)).distinct().toList();
      return parts.contains(Exprs.TRUE) ? Exprs.TRUE : Exprs.or(parts);
    } else if (part instanceof Pruning.In in) {
      Expr value = valueOf(in.field(), values);
      return value == null ? Exprs.TRUE : new Expr.In(value, in.values(), false);
    } else if (part instanceof Pruning.Compare compare) {
      Expr value = valueOf(compare.field(), values);
      return value == null ? Exprs.TRUE : comparison(value, compare);
    }
    // A null may stand for the missing side of a change.
    return Exprs.TRUE;
  }

  private @Nullable Expr valueOf(int field, List<? extends Expr> values) {
    int column = columnOf.applyAsInt(field);
    if (column < 0) {
      return null;
    }
    Expr value = values.get(column);
    return value.type().isPlainText() ? Exprs.cast(value, DataType.VARCHAR) : value;
  }

  private static Expr comparison(Expr value, Pruning.Compare compare) {
    boolean declaredText = value.type().kind() == TypeKind.VARCHAR && !value.type().isPlainText();
    String operator =
        switch (compare.operator()) {
          case EQUAL -> "=";
          case NOT_EQUAL -> "<>";
          case LESS -> "<";
          case LESS_OR_EQUAL -> "<=";
          case GREATER -> ">";
          case GREATER_OR_EQUAL -> ">=";
          case STARTS_WITH -> "starts_with";
        };
    return declaredText && !operator.equals("=")
        ? Exprs.TRUE
        : Exprs.test(operator, value, new Expr.Literal(compare.value(), value.type()));
  }
}
