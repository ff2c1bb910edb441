package dev.anabranch.compiler.optimize;

import dev.anabranch.compiler.rewrite.Plans;
import dev.anabranch.compiler.rewrite.Simplifier;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.JoinKind;
import dev.anabranch.engine.plan.Plan.SortKey;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Repeats a small limit below the joins that keep each of their left rows, so that only those rows'
 * matches are looked for.
 *
 * <pre>
 * Limit(20, Sort(a.id, LeftJoin(a, b)))
 *   =&gt;  Limit(20, Sort(a.id, LeftJoin(Limit(20, Sort(a.id, a)), b)))
 * </pre>
 */
final class LimitPushdown {
  private static final long MOST_ROWS = 10_000;

  /** More than any table has, and the sum of two still fits. */
  private static final Expr HUGE = new Expr.Literal(Long.MAX_VALUE / 4, DataType.BIGINT);

  private static final Expr ZERO = new Expr.Literal(0L, DataType.BIGINT);

  private final Simplifier simplifier;

  LimitPushdown(Simplifier simplifier) {
    this.simplifier = simplifier;
  }

  Plan apply(Plan plan) {
    Plan result = Plans.mapInputs(plan, this::apply);
    if (!(result instanceof Plan.Limit limit)
        || !Plans.contains(limit, Plan.Join.class::isInstance)
        || !isSmall(limit.offset())
        || !isSmall(limit.count())) {
      return result;
    }
    Plan.Sort sort = limit.input() instanceof Plan.Sort sorted ? sorted : null;
    Plan rows = sort == null ? limit.input() : sort.input();
    Plan fewer = belowJoins(rows, sort == null ? List.of() : sort.keys(), limit);
    return fewer == null ? limit : limit.withInput(sort == null ? fewer : sort.withInput(fewer));
  }

  private boolean isSmall(Expr count) {
    return simplifier.peek(count) instanceof Expr.Literal literal
        && literal.value() instanceof Long rows
        && rows <= MOST_ROWS;
  }

  /** The plan with the limit below at least one join; null if it cannot go there. */
  private @Nullable Plan belowJoins(Plan plan, List<SortKey> order, Plan.Limit limit) {
    if (plan instanceof Plan.Project project) {
      Map<Column, Expr> computed = Plans.computed(project);
      List<SortKey> renamed = new ArrayList<>();
      for (SortKey key : order) {
        if (!(computed.getOrDefault(key.column(), key.column()) instanceof Column source)) {
          return null;
        }
        renamed.add(new SortKey(source, key.descending(), key.nullsFirst()));
      }
      Plan input = belowJoins(project.input(), renamed, limit);
      return input == null ? null : project.withInput(input);
    }
    if (!(plan instanceof Plan.Join join && keepsEachLeftRow(join.kind()))
        || !order.stream().map(SortKey::column).allMatch(join.left().columns()::contains)) {
      return null;
    }
    Plan left = belowJoins(join.left(), order, limit);
    left = left == null ? limited(join.left(), order, limit) : left;
    return left == null ? null : join.withInputs(List.of(left, join.right()));
  }

  private static boolean keepsEachLeftRow(JoinKind kind) {
    return kind == JoinKind.LEFT || kind == JoinKind.SINGLE || kind == JoinKind.MARK;
  }

  /**
   * Rows that tie could come in another order on each page, so pages need an order with no ties.
   */
  private @Nullable Plan limited(Plan rows, List<SortKey> order, Plan.Limit limit) {
    if (!limit.offset().equals(ZERO)
        && !isUnique(rows, order.stream().map(SortKey::column).toList())) {
      return null;
    }
    return through(limit, order.isEmpty() ? rows : new Plan.Sort(rows, order), simplifier);
  }

  /** The rows up to the limit's end, those that it skips included. */
  static Plan through(Plan.Limit limit, Plan rows, Simplifier simplifier) {
    Expr count =
        limit.offset().equals(ZERO)
            ? limit.count()
            : simplifier.simplify(
                Functions.call(
                    "+",
                    Functions.call("least", limit.offset(), HUGE),
                    Functions.call("least", limit.count(), HUGE)));
    return new Plan.Limit(rows, ZERO, count);
  }

  private static boolean isUnique(Plan rows, List<Column> columns) {
    if (rows instanceof Plan.Filter || rows instanceof Plan.Project) {
      return isUnique(rows.inputs().get(0), columns);
    }
    if (!(rows instanceof Plan.Scan scan)) {
      return false;
    }
    List<Integer> fields =
        columns.stream()
            .map(scan.columns()::indexOf)
            .filter(at -> at >= 0)
            .map(scan.fields()::get)
            .toList();
    return scan.source().uniqueKeys().stream().anyMatch(fields::containsAll);
  }
}
