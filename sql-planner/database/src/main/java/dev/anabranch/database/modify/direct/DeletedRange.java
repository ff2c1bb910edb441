package dev.anabranch.database.modify.direct;

import dev.anabranch.compiler.rewrite.Plans;
import dev.anabranch.compiler.syntax.Dml;
import dev.anabranch.compiler.translate.PlanBuilder;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.modify.TargetTable;
import dev.anabranch.database.modify.UpdatePlanner;
import dev.anabranch.database.range.DeletePredicates;
import dev.anabranch.database.range.RangeQueries;
import dev.anabranch.database.range.RangeSql;
import dev.anabranch.database.range.TableRange;
import dev.anabranch.database.transaction.DeletePredicate;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.iceberg.VersionedTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Computes the range of a {@code DELETE}, as a predicate on the table's own columns. Subqueries are
 * evaluated now and replaced by their values, since the tables that they read may be gone by the
 * time of a merge:
 *
 * <pre>
 * WHERE clause                           stored range
 * day IN (SELECT day FROM staging)       day IN (DATE '2025-03-01', DATE '2025-03-02')
 * day >= (SELECT min(day) FROM staging)  day >= DATE '2025-03-01'
 * </pre>
 *
 * <p>An equality in {@code USING} or in a correlated {@code EXISTS} is treated like the {@code IN}.
 */
public final class DeletedRange {
  /**
   * The range, with the exact predicate if the range may be wider and the predicate can be
   * evaluated again.
   */
  public record Found(TableRange range, @Nullable DeletePredicate selection) {}

  private final List<Column> own;
  private final QueryContext context;
  private final List<Plan.Join> joins = new ArrayList<>();

  private DeletedRange(List<Column> own, QueryContext context) {
    this.own = own;
    this.context = context;
  }

  /** Call it before the table changes. */
  public static Found of(Dml.Delete delete, VersionedTable table, QueryContext context) {
    TargetTable target = TargetTable.of(table, delete.alias(), context);
    PlanBuilder scan = target.scan();
    Plan whole = scan.plan();
    List<Column> own = whole.columns().subList(0, target.width());
    Plan chosen = UpdatePlanner.choose(scan, delete.using(), delete.where(), target).plan();
    DeletedRange range = new DeletedRange(own, context);
    for (Plan step = chosen; step != whole; step = step.inputs().get(0)) {
      if (step instanceof Plan.Join join) {
        range.joins.add(join);
      }
    }
    Expr condition = chosen instanceof Plan.Filter filter ? filter.condition() : Exprs.TRUE;
    RangeSql writer = new RangeSql(table, own, context);
    TableRange stored = writer.of(range.withoutOtherTables(condition));
    return new Found(
        stored,
        range.joins.isEmpty() && !writer.hasWidened()
            ? null
            : DeletePredicates.keep(chosen, whole, table, context));
  }

  /** As {@link #of}, with no binding. Null if the range would be wider than the condition. */
  public static @Nullable Found of(
      DirectPlan.Entry entry, VersionedTable table, QueryContext context) {
    if (!(entry.plan() instanceof KeyedChange change
        && change.action() instanceof KeyedChange.Delete delete)) {
      return null;
    }
    RangeSql writer =
        new RangeSql(table, delete.columns(), context.withParameters(entry.parameters()));
    TableRange range = writer.of(delete.condition());
    return writer.hasWidened() ? null : new Found(range, null);
  }

  private Expr withoutOtherTables(Expr condition) {
    Expr known = condition;
    List<Expr> implied = new ArrayList<>();
    for (Plan.Join join : joins) {
      try {
        Plan.Mark mark = join.mark();
        if (join.kind() == Plan.JoinKind.SINGLE && join.method() != Plan.JoinMethod.LATERAL) {
          known = Exprs.substitute(known, valuesOf(join.right()));
        } else if (join.kind() == Plan.JoinKind.INNER) {
          implied.addAll(equalities(condition, join.right()));
        } else if (mark != null && Exprs.conjuncts(condition).contains(mark.column())) {
          implied.addAll(matches(join, mark));
        }
      } catch (AnabranchException e) {
        // Leave this part out of the range. The DELETE itself may never run the failing subquery.
        TableRange.rethrowUnlessExpressionError(e);
      }
    }
    implied.add(0, known);
    return Exprs.and(implied);
  }

  private Map<Column, Expr> valuesOf(Plan scalar) {
    List<List<@Nullable Object>> rows = RangeQueries.first(1, scalar, context);
    Map<Column, Expr> values = new HashMap<>();
    for (Column column : scalar.columns()) {
      Object value = rows.isEmpty() ? null : rows.get(0).get(values.size());
      values.put(column, new Expr.Literal(value, column.type()));
    }
    return values;
  }

  /** Conditions on the table's columns that an {@code IN} or {@code EXISTS} subquery implies. */
  private List<Expr> matches(Plan.Join join, Plan.Mark mark) {
    if (join.method() != Plan.JoinMethod.LATERAL) {
      return equalities(mark.test(), join.right());
    }
    Plan below = join.right();
    while (below instanceof Plan.Project select) {
      below = select.input();
    }
    return below instanceof Plan.Filter filter
            && Plans.readAmong(filter.input(), join.left().columns()).isEmpty()
        ? equalities(filter.condition(), filter.input())
        : List.of();
  }

  /**
   * For each equality between an expression of the table and one of {@code others}, a test that the
   * former is among the latter's values.
   */
  private List<Expr> equalities(Expr condition, Plan others) {
    List<Expr> parts = Exprs.conjuncts(condition);
    Plan rows =
        new Plan.Filter(
            others, Exprs.and(parts.stream().filter(p -> readsOnly(p, others.columns())).toList()));
    List<Expr> tests = new ArrayList<>();
    for (Expr part : parts) {
      boolean equates = part instanceof Expr.Call call && call.function().equals("=");
      for (int side = 0; equates && side < 2; side++) {
        Expr ours = part.arguments().get(side);
        Expr theirs = part.arguments().get(1 - side);
        if (readsOnly(ours, own)
            && readsOnly(theirs, others.columns())
            && !ours.type().kind().isNested()) {
          tests.add(RangeQueries.among(ours, rows, theirs, context));
        }
      }
    }
    return tests;
  }

  private static boolean readsOnly(Expr value, List<Column> columns) {
    Set<Column> read = Exprs.columns(value);
    return !read.isEmpty() && columns.containsAll(read);
  }
}
