package dev.anabranch.compiler.optimize;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.type.TypeKind.Layout;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Moves each condition as close to its scan as it can go.
 *
 * <pre>
 * Filter(a.x = b.x AND a.x &lt; 9, Join(a, b))  =&gt;  Join(Filter(x &lt; 9, a), Filter(x &lt; 9, b), a.x = b.x)
 * </pre>
 */
final class FilterPushdown {
  /** Substituting projections into each other doubles a condition at worst, level by level. */
  private static final int LARGEST_SUBSTITUTED = 200;

  private final Simplifier simplifier;

  FilterPushdown(Simplifier simplifier) {
    this.simplifier = simplifier;
  }

  Plan apply(Plan plan) {
    return push(plan, List.of());
  }

  /** The plan with {@code conditions} applied, and with the same columns in the same order. */
  Plan push(Plan plan, List<Expr> conditions) {
    if (plan instanceof Plan.Filter filter) {
      List<Expr> own = Exprs.conjuncts(Logic.nullAsFalse(filter.condition()));
      if (own.stream().anyMatch(Plans::isVolatile)) {
        List<Expr> steady = own.stream().filter(Logic::isSafe).toList();
        List<Expr> rest = own.stream().filter(part -> !Logic.isSafe(part)).toList();
        return stop(push(filter.input(), steady), Plans.concat(rest, conditions));
      }
      return push(filter.input(), Plans.concat(own, conditions));
    } else if (conditions.contains(Exprs.FALSE)
        && !Plans.contains(plan, Plan.Write.class::isInstance)) {
      return Plans.empty(plan.columns());
    } else if (plan instanceof Plan.Join join) {
      return new JoinPushdown(this, join, conditions).result();
    } else if (plan instanceof Plan.Project project) {
      return pushThrough(project, conditions);
    } else if (plan instanceof Plan.UnionAll union) {
      return pushInto(union, conditions);
    } else if (plan instanceof Plan.Share share) {
      Plan body = push(share.body(), conditions);
      return new Plan.Share(
          share.id(), push(share.definition(), SharedFilters.wantedBy(body, share)), body);
    } else if (plan instanceof Plan.Aggregate aggregate && !aggregate.keys().isEmpty()) {
      return pushThrough(aggregate, aggregate.keys(), conditions);
    } else if (plan instanceof Plan.Window window) {
      return pushThrough(window, window.partition(), conditions);
    } else if (plan instanceof Plan.Sort sort) {
      return pushThrough(sort, sort.columns(), conditions);
    } else if (plan instanceof Plan.Unnest unnest) {
      return pushThrough(unnest, unnest.input().columns(), conditions);
    }
    return stop(Plans.mapInputs(plan, this::apply), conditions);
  }

  private Plan pushThrough(Plan.Unary plan, List<Column> passed, List<Expr> conditions) {
    Set<Column> available = Set.copyOf(passed);
    List<Expr> below = new ArrayList<>();
    List<Expr> above = new ArrayList<>();
    for (Expr condition : conditions) {
      boolean moves =
          available.containsAll(Exprs.columns(condition))
              && (above.isEmpty() || Logic.isSafe(condition));
      (moves ? below : above).add(condition);
    }
    return stop(Plans.withInput(plan, push(plan.input(), below)), above);
  }

  private Plan pushThrough(Plan.Project project, List<Expr> conditions) {
    Map<Column, Expr> values = conditions.isEmpty() ? Map.of() : Plans.computed(project);
    List<Expr> below = new ArrayList<>();
    List<Expr> above = new ArrayList<>();
    for (Expr condition : conditions) {
      Expr rewritten = Exprs.substitute(condition, values);
      if (Plans.isVolatile(rewritten)
          || size(rewritten) > size(condition) + LARGEST_SUBSTITUTED
          || !(above.isEmpty() || Logic.isSafe(rewritten))) {
        above.add(condition);
      } else {
        below.addAll(rewritten == condition ? List.of(condition) : conjuncts(rewritten));
      }
    }
    return stop(Plans.withInput(project, push(project.input(), below)), above);
  }

  private Plan pushInto(Plan.UnionAll union, List<Expr> conditions) {
    List<Plan> inputs = new ArrayList<>();
    for (Plan input : union.inputs()) {
      Map<Column, Expr> renamed = new HashMap<>();
      List<Column> columns = input.columns();
      for (int i = 0; i < columns.size(); i++) {
        renamed.put(union.columns().get(i), columns.get(i));
      }
      inputs.add(push(input, conditions.stream().map(c -> Exprs.substitute(c, renamed)).toList()));
    }
    return new Plan.UnionAll(inputs, union.columns());
  }

  List<Expr> conjuncts(Expr condition) {
    return Exprs.conjuncts(Logic.nullAsFalse(simplifier.simplify(condition)));
  }

  /**
   * Filters here. What cannot fail goes first; the rest keeps its order, as one may guard another.
   */
  static Plan stop(Plan input, Collection<Expr> conditions) {
    return conditions.isEmpty() ? input : Plans.filter(input, ordered(conditions));
  }

  static List<Expr> ordered(Collection<Expr> conditions) {
    List<Expr> parts = new ArrayList<>(Logic.distinct(conditions));
    if (parts.size() > 1) {
      parts.sort(Comparator.comparingInt(FilterPushdown::rank));
    }
    return parts;
  }

  /** Tests on fixed-width values are the cheapest to decode and to run. */
  private static int rank(Expr condition) {
    if (!Logic.isSafe(condition)) {
      return 2;
    }
    return Exprs.contains(condition, part -> part.type().layout() == Layout.BYTES) ? 1 : 0;
  }

  private static int size(Expr expression) {
    int size = 1;
    for (Expr argument : expression.arguments()) {
      size += size(argument);
    }
    return size;
  }
}
