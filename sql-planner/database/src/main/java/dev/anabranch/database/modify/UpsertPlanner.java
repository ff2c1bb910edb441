package dev.anabranch.database.modify;

import dev.anabranch.compiler.syntax.Dml;
import dev.anabranch.compiler.syntax.parsed.ParsedExpression;
import dev.anabranch.compiler.translate.PlanBuilder;
import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.constraint.UniqueKey;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.WindowCall;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/** Plans {@code INSERT ... ON CONFLICT} as a join of the proposed rows with the table. */
public final class UpsertPlanner {
  /** A deliberate overestimate, which leaves memory for the rest of the query. */
  private static final int BYTES_PER_SEEN_KEY = 512;

  private UpsertPlanner() {}

  /** Whether its plan may depend on the connection's memory limit. */
  static boolean goesByMemory(Dml.Insert insert) {
    return insert.onConflict() != null
        && insert.onConflict().assignments().isEmpty()
        && insert.source() != null
        && insert.source().valueRows().size() != 1;
  }

  static RowChanges plan(Dml.OnConflict clause, Plan proposed, TargetTable target) {
    Arbiters arbiters = Arbiters.of(clause, target);
    List<UniqueKey> keys = arbiters.keys();
    if (!clause.assignments().isEmpty()) {
      return doUpdate(clause, arbiters, proposed, target);
    }
    if (isOneRow(proposed)) {
      return RowChanges.inserting(
          unmatched(proposed, arbiters, target), new RowChanges.KeepFirst(keys));
    }
    // A join may reorder its rows, so they are numbered before it and sorted after.
    Column place = new Column("place", DataType.BIGINT);
    Plan numbered = new Plan.Window(proposed, List.of(), List.of(), List.of(rowNumber(place)));
    List<Plan.SortKey> order = List.of(new Plan.SortKey(place, false, false));
    Plan fresh = unmatched(numbered, arbiters, target);
    if (keys.isEmpty() && arbiters.computed().size() == 1) {
      Expr value = arbiters.computed().get(0).valueOf(proposed.columns());
      Column key = new Column("key", value.type());
      fresh =
          firstOfEach(
              Plan.Project.extend(fresh, List.of(new Plan.Assignment(key, value))),
              List.of(key),
              order);
    }
    boolean sorts = keys.size() == 1 && mayExceedMemory(proposed, target.context());
    if (sorts) {
      fresh = firstOfEach(fresh, keys.get(0).of(proposed.columns()), order);
    }
    return RowChanges.inserting(
        Plan.Project.keep(new Plan.Sort(fresh, order), proposed.columns()),
        sorts ? new RowChanges.ChangeOnce() : new RowChanges.KeepFirst(keys));
  }

  private static WindowCall rowNumber(Column output) {
    return new WindowCall(AggregateCall.of(output, "row_number"), WindowCall.Frame.DEFAULT, false);
  }

  /**
   * Keeps the first row of each key. Slower than {@link SeenKeys}, but it can spill. Keys that
   * contain a null are all distinct.
   */
  private static Plan firstOfEach(Plan rows, List<Column> key, List<Plan.SortKey> order) {
    Column copy = new Column("copy", DataType.BIGINT);
    List<Expr> kept = new ArrayList<>();
    kept.add(Exprs.test("=", copy, new Expr.Literal(1L, DataType.BIGINT)));
    key.forEach(part -> kept.add(Exprs.test("is null", part)));
    return new Plan.Filter(
        new Plan.Window(rows, key, order, List.of(rowNumber(copy))), Exprs.or(kept));
  }

  private static boolean mayExceedMemory(Plan proposed, QueryContext context) {
    return context.settings().flag(Property.DEBUG_SPILL)
        || rowsRead(proposed) * BYTES_PER_SEEN_KEY > context.memory().limit();
  }

  /** An estimate of the rows that the plan scans; infinite if it generates rows. */
  private static double rowsRead(Plan plan) {
    if (plan instanceof Plan.Scan scan) {
      return scan.source().estimatedRows();
    }
    return plan.inputs().isEmpty() || plan instanceof Plan.Unnest
        ? Double.POSITIVE_INFINITY
        : plan.inputs().stream().mapToDouble(UpsertPlanner::rowsRead).sum();
  }

  private static boolean isOneRow(Plan plan) {
    return plan instanceof Plan.Project project
        ? isOneRow(project.input())
        : plan instanceof Plan.Scan scan
            && scan.source() instanceof BatchSource rows
            && rows.estimatedRows() == 1;
  }

  private static Plan unmatched(Plan proposed, Arbiters arbiters, TargetTable target) {
    Plan fresh = proposed;
    for (BiFunction<List<Column>, List<Column>, Expr> collide : arbiters.collisions()) {
      Plan stored =
          TableRows.scan(target.table(), target.context().relation(target.table()).source());
      fresh =
          Plan.Join.of(
              Plan.JoinKind.ANTI,
              fresh,
              stored,
              collide.apply(proposed.columns(), stored.columns()));
    }
    return fresh;
  }

  private static RowChanges doUpdate(
      Dml.OnConflict clause, Arbiters arbiters, Plan proposed, TargetTable target) {
    PlanBuilder stored = target.scan();
    List<Column> old = stored.plan().columns();
    List<Column> offered = proposed.columns();
    PlanBuilder rows =
        target
            .context()
            .binder()
            .rows(proposed, "excluded")
            .join(Plan.JoinKind.LEFT, stored, ParsedExpression.TRUE)
            .over(
                Plan.Join.of(
                    Plan.JoinKind.LEFT,
                    proposed,
                    stored.plan(),
                    arbiters.collisions().get(0).apply(offered, old)));
    Expr isNew = Exprs.test("is null", old.get(old.size() - 1));
    Expr exists = Exprs.test("is not null", old.get(old.size() - 1));
    if (clause.where() != null) {
      Expr wanted = rows.condition(clause.where(), exists);
      rows = rows.over(new Plan.Filter(rows.plan(), Exprs.or(List.of(isNew, wanted))));
    }
    SetClause set = SetClause.bind(clause.assignments(), target, old, rows, exists);
    List<Expr> row = new ArrayList<>();
    for (Column column : offered) {
      row.add(new Expr.Case(List.of(isNew, column, set.row().get(row.size())), column.type()));
    }
    return new RowChanges(
        RowChanges.project(rows.plan(), row, old, Exprs.TRUE),
        true,
        true,
        TargetTable.everyColumn(row),
        arbiters.keys().isEmpty()
            ? new RowChanges.Refuse("ON CONFLICT DO UPDATE", List.of())
            : onRepeat(arbiters.keys().get(0), set.assigned()));
  }

  /** Unless {@code SET} changes the key, a duplicate can only come from two proposed rows. */
  public static RowChanges.OnRepeat onRepeat(UniqueKey key, Set<Integer> assigned) {
    boolean keyStays = Collections.disjoint(assigned, key.positions());
    return new RowChanges.Refuse("ON CONFLICT DO UPDATE", keyStays ? List.of(key) : List.of());
  }
}
