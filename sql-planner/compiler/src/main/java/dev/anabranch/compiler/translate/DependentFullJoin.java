package dev.anabranch.compiler.translate;

import dev.anabranch.compiler.translate.scope.Guard;
import dev.anabranch.compiler.translate.scope.Steps;
import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.compiler.validate.Literals;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A {@code FULL JOIN} whose condition has a subquery that reads both sides, and so has no input to
 * be joined to. The rest of the condition finds candidates, the subqueries judge them, and a row
 * whose candidates all fail takes the place of its first:
 *
 * <pre>
 * candidate  passes   gives
 * (a1, b1)   yes      (a1, b1)
 * (a1, b2)   no       (null, b2)
 * (a2, b3)   no       (a2, null), (null, b3)
 * </pre>
 */
final class DependentFullJoin {
  private DependentFullJoin() {}

  static FromItem bind(Plan left, Plan right, FilterClause on, FromNames names) {
    Column leftId = rowNumber();
    Column rightId = rowNumber();
    Plan rows =
        Plan.Join.of(
            Plan.JoinKind.FULL,
            SelectOutput.ranked(left, leftId, List.of(), List.of()),
            SelectOutput.ranked(right, rightId, List.of(), List.of()),
            on.plain());
    List<Expr> tests = new ArrayList<>();
    for (FilterClause.Dependent dependent : on.dependents()) {
      rows = Steps.apply(dependent.steps(), rows);
      tests.add(dependent.condition());
    }
    Expr paired = Exprs.and(Exprs.test("is not null", leftId), Exprs.test("is not null", rightId));
    Column passes = new Column("passes", DataType.BOOLEAN);
    rows =
        Plan.Project.extend(
            rows,
            List.of(
                new Assignment(
                    passes, Exprs.test("is true", Guard.only(paired, Exprs.and(tests))))));

    List<Plan.SortKey> passingFirst = List.of(new Plan.SortKey(passes, true, false));
    Column leftRank = rowNumber();
    Column rightRank = rowNumber();
    rows = SelectOutput.ranked(rows, leftRank, List.of(leftId), passingFirst);
    rows = SelectOutput.ranked(rows, rightRank, List.of(rightId), passingFirst);

    // Each candidate appears twice: once for its left row, and once for its right row alone.
    Column both = new Column("sides", DataType.list(DataType.BOOLEAN));
    Column forLeft = new Column("left", DataType.BOOLEAN);
    rows =
        Plan.Project.extend(
            rows,
            List.of(new Assignment(both, new Expr.Literal(List.of(true, false), both.type()))));
    Expr forRight = Exprs.test("not", forLeft);
    rows =
        new Plan.Filter(
            new Plan.Unnest(rows, List.of(both), List.of(forLeft), null),
            Exprs.or(
                List.of(
                    Exprs.and(forLeft, Exprs.or(List.of(passes, isFirst(leftId, leftRank)))),
                    Exprs.and(forRight, Exprs.test("not", passes), isFirst(rightId, rightRank)))));

    Map<Column, Column> padded = new HashMap<>();
    List<Assignment> outputs = new ArrayList<>();
    for (Plan side : List.of(left, right)) {
      Expr shown = side == left ? forLeft : Exprs.or(List.of(forRight, passes));
      for (Column column : side.columns()) {
        Column output = column.fresh();
        padded.put(column, output);
        outputs.add(new Assignment(output, Guard.only(shown, column)));
      }
    }
    return new FromItem(new Plan.Project(rows, outputs), names.heldIn(padded));
  }

  private static Column rowNumber() {
    return new Column("row_number", DataType.BIGINT);
  }

  private static Expr isFirst(Column id, Column rank) {
    return Exprs.and(Exprs.test("is not null", id), Exprs.test("=", rank, Literals.bigint(1)));
  }
}
