package dev.anabranch.database.modify;

import dev.anabranch.compiler.syntax.Dml;
import dev.anabranch.compiler.syntax.parsed.ParsedExpression;
import dev.anabranch.compiler.syntax.parsed.ParsedFrom;
import dev.anabranch.compiler.translate.PlanBuilder;
import dev.anabranch.compiler.validate.Target;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Plans {@code UPDATE} and {@code DELETE}. A row that joins several others changes once. */
public final class UpdatePlanner {
  private UpdatePlanner() {}

  static RowChanges update(Dml.Update update, TargetTable target) {
    PlanBuilder scan = target.scan();
    List<Column> old = scan.plan().columns();
    PlanBuilder chosen = choose(scan, update.from(), update.where(), target);
    SetClause set = SetClause.bind(update.assignments(), target, old, chosen, Exprs.TRUE);
    return replacing(chosen.plan(), old, set);
  }

  /** Sets one column of every row to its default. */
  static RowChanges fill(int position, TargetTable target) {
    Plan scan = target.scan().plan();
    List<Expr> row = new ArrayList<>(scan.columns().subList(0, target.width()));
    row.set(position, target.defaults().valueOf(position));
    return replacing(scan, scan.columns(), new SetClause(row, Set.of(position)));
  }

  static RowChanges convert(
      int position, Target shownAs, ParsedExpression value, TargetTable target) {
    PlanBuilder scan = target.scan();
    List<Column> old = scan.plan().columns();
    List<Expr> row = new ArrayList<>(old.subList(0, target.width()));
    row.set(position, scan.assign(value, shownAs, Exprs.TRUE));
    return replacing(scan.plan(), old, new SetClause(row, Set.of(position)));
  }

  static RowChanges delete(
      @Nullable ParsedFrom using, @Nullable ParsedExpression where, TargetTable target) {
    PlanBuilder scan = target.scan();
    List<Column> old = scan.plan().columns();
    Plan chosen = choose(scan, using, where, target).plan();
    // For RETURNING, the deleted row travels in the new row's columns, flagged as not to be
    // written.
    List<Column> row = old.subList(0, target.returned() == null ? 0 : target.width());
    Plan changes = RowChanges.project(chosen, row, old, Exprs.FALSE);
    return new RowChanges(changes, !row.isEmpty(), true, Set.of(), new RowChanges.ChangeOnce());
  }

  private static RowChanges replacing(Plan rows, List<Column> old, SetClause set) {
    Plan changes = RowChanges.project(rows, set.row(), old, Exprs.TRUE);
    return new RowChanges(changes, true, true, set.assigned(), new RowChanges.ChangeOnce());
  }

  public static PlanBuilder choose(
      PlanBuilder scan,
      @Nullable ParsedFrom others,
      @Nullable ParsedExpression where,
      TargetTable target) {
    PlanBuilder rows =
        others == null
            ? scan
            : scan.join(
                Plan.JoinKind.INNER, target.context().binder().from(others), ParsedExpression.TRUE);
    if (where == null) {
      return rows;
    }
    Expr condition = rows.condition(where, Exprs.TRUE);
    return rows.over(new Plan.Filter(rows.plan(), condition));
  }
}
