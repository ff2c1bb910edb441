package dev.anabranch.compiler.translate.scope;

import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows that reach an arm of {@code CASE} or {@code COALESCE}. A subquery there becomes a join
 * that sees every row, and must not fail for the others.
 */
public record Guard(@Nullable Guard enclosing, String test, Expr value) {
  public static final Guard NONE = new Guard(null, "is true", Exprs.TRUE);

  /** Those of these rows for which a test such as {@code is true} holds for the value. */
  public Guard and(String nextTest, Expr nextValue) {
    return new Guard(this, nextTest, nextValue);
  }

  /** True or false for each row; just {@code TRUE} if asking twice could give two answers. */
  public Expr condition() {
    List<Expr> tests = new ArrayList<>();
    for (Guard guard = this; guard != null; guard = guard.enclosing) {
      if (!Functions.isDeterministic(guard.value)) {
        return Exprs.TRUE;
      } else if (!guard.value.equals(Exprs.TRUE) || !guard.test.equals(NONE.test)) {
        tests.add(Exprs.test(guard.test, guard.value));
      }
    }
    Collections.reverse(tests);
    return Exprs.and(tests);
  }

  /** The value where the condition is true, and null elsewhere. */
  public static Expr only(Expr condition, Expr value) {
    return new Expr.Case(List.of(condition, value, Exprs.nullOf(value.type())), value.type());
  }

  /** A value that is safe to compute on rows where the condition is not true. */
  public static Expr protect(Expr condition, Expr value) {
    return condition.equals(Exprs.TRUE) || !Functions.canFail(value)
        ? value
        : only(condition, value);
  }
}
