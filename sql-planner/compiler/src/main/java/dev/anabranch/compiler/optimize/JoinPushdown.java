package dev.anabranch.compiler.optimize;

import dev.anabranch.compiler.rewrite.Equality;
import dev.anabranch.compiler.rewrite.Logic;
import dev.anabranch.compiler.rewrite.Plans;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import dev.anabranch.engine.plan.Plan.JoinKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Predicate pushdown through a join: shares the conditions above it and in it among its two sides.
 * On the way, an outer join under a null-rejecting condition becomes inner, and a mark join that is
 * filtered on becomes a semi or anti join.
 *
 * <pre>
 * Filter(b.y &gt; 0, LeftJoin(a, b))  =&gt;  Join(a, Filter(y &gt; 0, b))
 * Filter(mark, MarkJoin(a, b))     =&gt;  SemiJoin(a, b)
 * </pre>
 */
final class JoinPushdown {
  private final FilterPushdown pushdown;
  private final Plan.Join join;
  private final List<Expr> conditions;
  private final Set<Column> leftColumns;
  private final Set<Column> rightColumns;
  private final List<Expr> toLeft = new ArrayList<>();
  private final List<Expr> toRight = new ArrayList<>();
  private final List<Expr> inJoin = new ArrayList<>();
  private final List<Expr> above = new ArrayList<>();

  JoinPushdown(FilterPushdown pushdown, Plan.Join join, List<Expr> conditions) {
    this.pushdown = pushdown;
    this.join = join;
    this.conditions = conditions;
    this.leftColumns = new HashSet<>(join.left().columns());
    this.rightColumns = new HashSet<>(join.right().columns());
  }

  Plan result() {
    Plan simpler = simplerJoin();
    if (simpler != null) {
      return pushdown.push(simpler, conditions);
    }
    List<Expr> own = Exprs.conjuncts(Logic.nullAsFalse(join.filter()));
    switch (join.kind()) {
      case INNER -> share(Plans.concat(own, conditions));
      case SEMI -> {
        conditions.forEach(this::placeAbove);
        share(own);
        toRight.addAll(follows(Plans.concat(own, toLeft), rightColumns));
      }
      case FULL -> {
        inJoin.addAll(own);
        above.addAll(conditions);
      }
      case LEFT, ANTI, MARK, SINGLE -> {
        conditions.forEach(this::placeAbove);
        own.forEach(part -> (fits(part, rightColumns, inJoin) ? toRight : inJoin).add(part));
        toRight.addAll(follows(Plans.concat(inJoin, toLeft), rightColumns));
      }
    }
    Plan result =
        new Plan.Join(
            join.kind(),
            pushdown.push(join.left(), toLeft),
            pushdown.push(join.right(), toRight),
            List.of(),
            Exprs.and(FilterPushdown.ordered(inJoin)),
            join.mark(),
            join.method());
    return FilterPushdown.stop(result, above);
  }

  private void share(List<Expr> parts) {
    for (Expr part : parts) {
      if (fits(part, leftColumns, List.of())) {
        toLeft.add(part);
      } else if (fits(part, rightColumns, List.of())) {
        toRight.add(part);
      } else {
        inJoin.add(part);
      }
    }
    if (!inJoin.isEmpty()) {
      toLeft.addAll(follows(parts, leftColumns));
      toRight.addAll(follows(parts, rightColumns));
    }
  }

  private void placeAbove(Expr condition) {
    (fits(condition, leftColumns, above) ? toLeft : above).add(condition);
  }

  /** A part that can fail does not overtake {@code earlier} ones that may be its guard. */
  private static boolean fits(Expr part, Set<Column> side, List<Expr> earlier) {
    return side.containsAll(Exprs.columns(part))
        && !Plans.isVolatile(part)
        && (Logic.isSafe(part) || earlier.stream().allMatch(e -> Equality.of(e) != null));
  }

  /** Further conditions on one side that hold wherever all of {@code parts} do. */
  private List<Expr> follows(List<Expr> parts, Set<Column> side) {
    List<Expr> found = new ArrayList<>();
    for (Expr part : parts) {
      if (part instanceof Expr.Or && !side.containsAll(Exprs.columns(part))) {
        found.addAll(
            Exprs.conjuncts(Logic.implied(part, leaf -> side.containsAll(Exprs.columns(leaf)))));
      }
      Equality equality = Equality.of(part);
      // Equal floats can differ in the sign of zero, which a condition might see.
      if (equality != null
          && equality.left() instanceof Column a
          && equality.right() instanceof Column b
          && side.contains(a) != side.contains(b)
          && a.type().equals(b.type())
          && !a.type().kind().isFloatingPoint()
          && !a.type().kind().isNested()) {
        Column inside = side.contains(a) ? a : b;
        Column outside = side.contains(a) ? b : a;
        for (Expr known : parts) {
          if (readsOnly(known, outside) && Logic.isSafe(known)) {
            found.add(Exprs.substitute(known, Map.of(outside, inside)));
          }
        }
      }
    }
    return found;
  }

  private static boolean readsOnly(Expr condition, Column column) {
    return !Exprs.contains(condition, part -> part instanceof Column && part != column)
        && Exprs.contains(condition, part -> part == column);
  }

  /** A join of a simpler kind that gives the same rows under the conditions above it. */
  private @Nullable Plan simplerJoin() {
    Plan.Mark mark = join.mark();
    if (mark != null && conditions.contains(mark.column())) {
      return settled(
          JoinKind.SEMI, Exprs.and(join.filter(), mark.test()), mark.column(), Exprs.TRUE);
    } else if (mark != null
        && mark.test().equals(Exprs.TRUE)
        && conditions.contains(Logic.not(mark.column()))) {
      return settled(JoinKind.ANTI, join.filter(), mark.column(), Exprs.FALSE);
    } else if (join.kind() == JoinKind.LEFT && rejectsNulls(rightColumns)) {
      return as(JoinKind.INNER, join.filter());
    } else if (join.kind() == JoinKind.FULL && rejectsNulls(leftColumns)) {
      return as(JoinKind.LEFT, join.filter());
    } else if (join.kind() == JoinKind.FULL && rejectsNulls(rightColumns)) {
      return Plan.Project.keep(
          Plan.Join.of(
              JoinKind.LEFT, /* left= */ join.right(), /* right= */ join.left(), join.filter()),
          join.columns());
    }
    return null;
  }

  private boolean rejectsNulls(Set<Column> side) {
    return conditions.stream().anyMatch(condition -> Logic.rejectsNulls(condition, side));
  }

  private Plan settled(JoinKind kind, Expr filter, Column mark, Expr value) {
    return Plan.Project.extend(as(kind, filter), List.of(new Assignment(mark, value)));
  }

  private Plan as(JoinKind kind, Expr filter) {
    return new Plan.Join(kind, join.left(), join.right(), List.of(), filter, null, join.method());
  }
}
