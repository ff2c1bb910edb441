package dev.anabranch.compiler.optimize;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.WindowCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Filters below a window that only carries values forward through a union. A row with nothing to
 * carry affects no other, so it can go early if a condition above would drop it. This is how {@code
 * WHERE} reaches the left side of an {@code ASOF JOIN}.
 *
 * <pre>
 * Filter(c, Window(last_value(v) IGNORE NULLS, t))
 *   =&gt;  Filter(c, Window(last_value(v) IGNORE NULLS, Filter(c OR v IS NOT NULL, t)))
 * </pre>
 */
final class FillFilter {
  private FillFilter() {}

  /** The window's input, with such a filter if there is one. */
  static Plan below(Plan.Window window, List<Expr> conditions) {
    if (!(window.input() instanceof Plan.UnionAll union)
        || !window.calls().stream().allMatch(FillFilter::carriesForward)) {
      return window.input();
    }
    Set<Column> available = Set.copyOf(union.columns());
    List<Expr> early =
        conditions.stream()
            .filter(each -> Logic.isSafe(each) && available.containsAll(Exprs.columns(each)))
            .toList();
    if (early.isEmpty()) {
      return union;
    }
    List<Expr> needed = new ArrayList<>(List.of(Exprs.and(early)));
    window
        .calls()
        .forEach(each -> needed.add(Exprs.test("is not null", each.call().arguments().get(0))));
    return new Plan.Filter(union, Exprs.or(needed));
  }

  private static boolean carriesForward(WindowCall call) {
    return call.ignoreNulls()
        && call.call().function().equals("last_value")
        && call.frame().equals(WindowCall.Frame.ROWS_SO_FAR);
  }
}
