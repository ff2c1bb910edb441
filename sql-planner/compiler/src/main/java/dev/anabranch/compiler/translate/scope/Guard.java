package dev.anabranch.compiler.translate.scope;

import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The condition under which a branch of {@code CASE} or {@code COALESCE} is evaluated. A subquery
 * there becomes a join over all rows, and must not fail on those that skip the branch.
 */
public record Guard(@Nullable Guard enclosing, String test, Expr value) {
  public static final Guard NONE = new Guard(null, "is true", Exprs.TRUE);

  /** Adds the condition that a test such as {@code is true} holds for the value. */
  public Guard and(String nextTest, Expr nextValue) {
    return new Guard(this, nextTest, nextValue);
  }

  /**
   * The condition, which is never null. It is just {@code TRUE} if any part is not deterministic.
   */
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
