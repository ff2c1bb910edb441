package dev.anabranch.compiler.optimize;

import dev.anabranch.compiler.rewrite.Equality;
import dev.anabranch.compiler.rewrite.Logic;
import dev.anabranch.compiler.rewrite.Plans;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.JoinKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A tree of joins taken apart into relations and conditions. A set of relations is a bit mask.
 *
 * <p>The right side of a left, semi, anti, mark or single join is an attachment: it joins, as a
 * right side again, once the relations that its condition reads are together.
 */
final class JoinGraph {
  private static final int MOST_RELATIONS = Long.SIZE;

  /** An input. For an attachment, {@code join} is the join that it came from. */
  record Relation(Plan plan, Plan.@Nullable Join join, long required) {}

  /** A condition that applies once all of {@code relations} are together. */
  record Condition(Expr test, long relations) {}

  final List<Relation> relations = new ArrayList<>();
  final List<Condition> conditions = new ArrayList<>();

  /** Sets of columns that are all equal, so that any two of them can be a join's key. */
  final List<Set<Column>> equalColumns = new ArrayList<>();

  /** What projections among the joins computed; it is now computed above them all. */
  final Map<Column, Expr> computed = new HashMap<>();

  private final Map<Column, Integer> owners = new HashMap<>();
  private final UnaryOperator<Plan> optimizeInput;
  private int spareRelations = MOST_RELATIONS - 1;

  JoinGraph(Plan root, UnaryOperator<Plan> optimizeInput) {
    this.optimizeInput = optimizeInput;
    add(root);
  }

  static boolean isReorderable(Plan plan) {
    return plan instanceof Plan.Join join
        && join.kind() != JoinKind.FULL
        && !Plans.isLateral(join)
        && !Plans.hasVolatile(join);
  }

  int ownerOf(Column column) {
    return owners.getOrDefault(column, -1);
  }

  long relationsOf(Expr expression) {
    long mask = 0;
    for (Column column : Exprs.columns(expression)) {
      mask |= ownerOf(column) < 0 ? 0 : 1L << ownerOf(column);
    }
    return mask;
  }

  /** Returns the relations that the plan consists of. */
  private long add(Plan plan) {
    if (spareRelations == 0 || !leadsToJoin(plan)) {
      return addRelation(optimizeInput.apply(plan), null, 0);
    } else if (plan instanceof Plan.Project project) {
      long inputs = add(project.input());
      Map<Column, Expr> values = Plans.computed(project);
      values.replaceAll((column, value) -> resolve(value));
      computed.putAll(values);
      return inputs;
    } else if (plan instanceof Plan.Filter filter) {
      long inputs = add(filter.input());
      addConditions(filter.condition(), inputs);
      return inputs;
    }
    spareRelations--;
    Plan.Join join = (Plan.Join) plan;
    long left = add(join.left());
    if (join.kind() == JoinKind.INNER) {
      long both = left | add(join.right());
      addConditions(join.filter(), both);
      return both;
    }
    Plan.Join resolved = join.mapExpressions(this::resolve);
    long required = 0;
    for (Expr expression : Plans.expressions(resolved)) {
      required |= relationsOf(expression);
    }
    // A scalar subquery fails on a second match, so it must not see rows that its left side drops.
    required = join.kind() == JoinKind.SINGLE || required == 0 ? left : required;
    return left | addRelation(optimizeInput.apply(join.right()), resolved, required);
  }

  /** Only a cheap projection is dissolved, as a condition that reads it would compute it again. */
  private static boolean leadsToJoin(Plan plan) {
    if (plan instanceof Plan.Project project) {
      return !Plans.hasVolatile(project)
          && Plans.computed(project).values().stream()
              .allMatch(value -> Exprs.columns(value).size() <= 8 && depth(value) <= 4)
          && leadsToJoin(project.input());
    } else if (plan instanceof Plan.Filter filter) {
      return !Plans.hasVolatile(filter) && leadsToJoin(filter.input());
    }
    return isReorderable(plan);
  }

  private static int depth(Expr expression) {
    return 1 + expression.arguments().stream().mapToInt(JoinGraph::depth).max().orElse(0);
  }

  private long addRelation(Plan plan, Plan.@Nullable Join join, long required) {
    int index = relations.size();
    relations.add(new Relation(plan, join, required));
    plan.columns().forEach(column -> owners.put(column, index));
    if (join != null && join.mark() != null) {
      owners.put(join.mark().column(), index);
    }
    return 1L << index;
  }

  private Expr resolve(Expr expression) {
    return computed.isEmpty() ? expression : Exprs.substitute(expression, computed);
  }

  private void addConditions(Expr condition, long inputs) {
    long guards = 0;
    for (Expr part : Exprs.conjuncts(resolve(condition))) {
      Equality equality = Equality.of(part);
      if (equality != null
          && !equality.nullsMatch()
          && equality.left() instanceof Column a
          && equality.right() instanceof Column b
          && isPlain(a)
          && isPlain(b)
          && ownerOf(a) != ownerOf(b)) {
        addEqual(a, b);
        continue;
      }
      long read = relationsOf(part);
      // What can fail waits for the conditions before it, which may be its guards.
      read |= equality == null && !Logic.isSafe(part) ? guards : 0;
      guards |= equality == null ? read : 0;
      conditions.add(new Condition(part, read == 0 ? inputs : read));
    }
  }

  private boolean isPlain(Column column) {
    return ownerOf(column) >= 0
        && relations.get(ownerOf(column)).join() == null
        && !column.type().kind().isNested();
  }

  private void addEqual(Column a, Column b) {
    Set<Column> merged = new LinkedHashSet<>(List.of(a, b));
    for (int i = equalColumns.size() - 1; i >= 0; i--) {
      if (equalColumns.get(i).contains(a) || equalColumns.get(i).contains(b)) {
        merged.addAll(equalColumns.remove(i));
      }
    }
    equalColumns.add(merged);
  }
}
