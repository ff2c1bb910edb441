package dev.anabranch.compiler.rewrite;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import java.util.Collections;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A condition that hashing can answer: {@code =} or {@code IS NOT DISTINCT FROM}. */
public record Equality(Expr left, Expr right, boolean nullsMatch) {
  private static final String EQUAL = "=";
  private static final String NOT_DISTINCT = "is not distinct from";

  public static @Nullable Equality of(Expr condition) {
    if (condition instanceof Expr.Call call
        && (call.function().equals(EQUAL) || call.function().equals(NOT_DISTINCT))) {
      Expr left = call.arguments().get(0);
      Expr right = call.arguments().get(1);
      if (left.type().kind() == right.type().kind()
          && left.type().scale() == right.type().scale()) {
        return new Equality(left, right, call.function().equals(NOT_DISTINCT));
      }
    }
    return null;
  }

  /**
   * The condition, turned so that its right side reads only {@code side}, and its left none of it.
   */
  public static @Nullable Equality across(Expr condition, Set<Column> side) {
    Equality equality = of(condition);
    if (equality == null || Plans.isVolatile(condition)) {
      return null;
    }
    Equality flipped =
        new Equality(/* left= */ equality.right, /* right= */ equality.left, equality.nullsMatch);
    return equality.crosses(side) ? equality : flipped.crosses(side) ? flipped : null;
  }

  private boolean crosses(Set<Column> side) {
    Set<Column> leftColumns = Exprs.columns(left);
    Set<Column> rightColumns = Exprs.columns(right);
    return !leftColumns.isEmpty()
        && !rightColumns.isEmpty()
        && side.containsAll(rightColumns)
        && Collections.disjoint(leftColumns, side);
  }

  public Expr toExpr() {
    return Exprs.test(nullsMatch ? NOT_DISTINCT : EQUAL, left, right);
  }
}
