package dev.anabranch.compiler.optimize;

import dev.anabranch.compiler.rewrite.Logic;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Predicate pushdown into a common table expression: finds the rows that none of its readers wants.
 *
 * <pre>
 * Share(sales, Join(Filter(year = 2001, Reread), Filter(year = 2002, Reread)))
 *   =&gt;  Share(Filter(year IN (2001, 2002), sales), the same join)
 * </pre>
 */
final class SharedFilters {
  private SharedFilters() {}

  /** Conditions on the definition's columns, one column each so that each can sink by itself. */
  static List<Expr> wantedBy(Plan body, Plan.Share share) {
    List<Expr> readers = new ArrayList<>();
    collect(body, Exprs.TRUE, share, readers);
    Expr any = Exprs.or(readers);
    List<Expr> conditions = new ArrayList<>();
    for (Column column : Exprs.columns(any)) {
      conditions.addAll(
          Exprs.conjuncts(Logic.implied(any, part -> Exprs.columns(part).equals(Set.of(column)))));
    }
    return conditions;
  }

  private static void collect(Plan plan, Expr above, Plan.Share share, List<Expr> readers) {
    if (plan instanceof Plan.Reread reread && reread.id() == share.id()) {
      List<Column> defined = share.definition().columns();
      Map<Column, Column> renamed = new HashMap<>();
      for (int i = 0; i < reread.columns().size(); i++) {
        renamed.put(reread.columns().get(i), defined.get(reread.fields().get(i)));
      }
      Expr own = Logic.implied(above, part -> renamed.keySet().containsAll(Exprs.columns(part)));
      readers.add(Exprs.substitute(own, renamed));
    }
    Expr condition = plan instanceof Plan.Filter filter ? filter.condition() : Exprs.TRUE;
    plan.inputs().forEach(input -> collect(input, condition, share, readers));
  }
}
