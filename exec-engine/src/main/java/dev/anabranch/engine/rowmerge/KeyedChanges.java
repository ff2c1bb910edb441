package dev.anabranch.engine.rowmerge;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.source.RowSource;
import java.util.List;

/**
 * How the rows of a table with a key changed: a row for each key whose values differ. Either side
 * is absent for an insert or a delete, and rows that only moved to another file cancel out.
 */
public record KeyedChanges(Plan plan, LocatedRows before, LocatedRows after) {
  /** The key is given as positions among the values. */
  public static KeyedChanges of(RowSource removed, RowSource added, List<Integer> key) {
    LocatedRows before = LocatedRows.of(removed);
    LocatedRows after = LocatedRows.of(added);
    Plan paired =
        Cells.join(
            Plan.JoinKind.FULL, before.plan(), before.values(key), after.plan(), after.values(key));
    Expr differs =
        Exprs.or(
            List.of(
                before.absent(),
                after.absent(),
                Cells.not(Cells.same(before.values(), after.values()))));
    return new KeyedChanges(new Plan.Filter(paired, differs), before, after);
  }

  /** The new values of the rows that were there before and after. */
  public Plan updates() {
    Plan both = new Plan.Filter(plan, Exprs.and(before.present(), after.present()));
    return Plan.Project.keep(both, after.values());
  }
}
