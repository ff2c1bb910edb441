package dev.anabranch.compiler.optimize;

import dev.anabranch.compiler.rewrite.ComparisonNormalizer;
import dev.anabranch.compiler.rewrite.Equality;
import dev.anabranch.compiler.rewrite.Plans;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Moves a join's equalities from its filter to its keys, so that it hashes.
 *
 * <pre>
 * Join(a, b, a.x + 1 = b.y)  =&gt;  Join(Project(key = x + 1, a), b, keys: key = b.y)
 * </pre>
 */
final class JoinKeys {
  private final Set<Column> own;
  private final Set<Column> rightColumns;
  private final List<Assignment> leftValues = new ArrayList<>();
  private final List<Assignment> rightValues = new ArrayList<>();

  private JoinKeys(Plan.Join join) {
    this.own = Set.copyOf(Plans.concat(join.left().columns(), join.right().columns()));
    this.rightColumns = Set.copyOf(join.right().columns());
  }

  static Plan extract(Plan plan) {
    Plan result = Plans.mapInputs(plan, JoinKeys::extract);
    return result instanceof Plan.Join join && !Plans.isLateral(join)
        ? new JoinKeys(join).keyed(join)
        : result;
  }

  private Plan keyed(Plan.Join join) {
    List<Plan.JoinKey> keys = new ArrayList<>();
    List<Expr> residual = new ArrayList<>();
    for (Expr condition : Exprs.conjuncts(join.filter())) {
      Equality equality = Equality.across(condition, rightColumns);
      // A key is computed for every row; where other keys exist, one that can fail waits for them.
      if (equality == null || (!keys.isEmpty() && failsByValue(condition))) {
        residual.add(condition);
      } else {
        keys.add(keyOf(equality));
      }
    }
    Plan.Mark mark = join.mark();
    Equality test = mark == null ? null : Equality.across(mark.test(), rightColumns);
    if (mark != null && test != null) {
      Plan.JoinKey key = keyOf(test);
      mark =
          new Plan.Mark(
              mark.column(), new Equality(key.left(), key.right(), key.nullsMatch()).toExpr());
    }
    Plan left = Plan.Project.extend(join.left(), leftValues);
    Plan right = Plan.Project.extend(join.right(), rightValues);
    Plan keyed =
        new Plan.Join(join.kind(), left, right, keys, Exprs.and(residual), mark, join.method());
    return leftValues.isEmpty() && rightValues.isEmpty()
        ? keyed
        : Plan.Project.keep(keyed, join.columns());
  }

  /** Overflow in {@code a.week = b.week + 52} is too unlikely to give up a key for. */
  private static boolean failsByValue(Expr condition) {
    return Exprs.contains(
        condition,
        part ->
            (part instanceof Expr.Cast cast && !ComparisonNormalizer.isWidening(cast))
                || (part instanceof Expr.Call call
                    && (call.function().equals("/") || call.function().equals("%"))));
  }

  private Plan.JoinKey keyOf(Equality equality) {
    return new Plan.JoinKey(
        columnOf(equality.left(), leftValues),
        columnOf(equality.right(), rightValues),
        equality.nullsMatch());
  }

  private Column columnOf(Expr value, List<Assignment> computed) {
    if (value instanceof Column column && own.contains(column)) {
      return column;
    }
    Column key = new Column("key", value.type());
    computed.add(new Assignment(key, value));
    return key;
  }
}
