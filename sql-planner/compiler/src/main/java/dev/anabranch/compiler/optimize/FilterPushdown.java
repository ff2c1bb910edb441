package dev.anabranch.compiler.optimize;

import dev.anabranch.compiler.rewrite.Logic;
import dev.anabranch.compiler.rewrite.Plans;
import dev.anabranch.compiler.rewrite.Simplifier;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.WindowCall;
import dev.anabranch.storage.type.TypeKind.Layout;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Predicate pushdown: moves each condition as close to its scan as it can go.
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
    boolean givesNoRows =
        !(plan instanceof Plan.Filter)
            && conditions.contains(Exprs.FALSE)
            && !Plans.contains(plan, Plan.Write.class::isInstance);
    return givesNoRows ? Plans.empty(plan.columns()) : plan.accept(new Step(conditions));
  }

  /** Takes the conditions from above one operator through it, as far as they can go. */
  private final class Step implements Plan.Visitor<Plan> {
    private final List<Expr> conditions;

    Step(List<Expr> conditions) {
      this.conditions = conditions;
    }

    @Override
    public Plan visit(Plan.Scan scan) {
      return stopAbove(scan);
    }

    @Override
    public Plan visit(Plan.Series series) {
      return stopAbove(series);
    }

    @Override
    public Plan visit(Plan.Filter filter) {
      List<Expr> own = Exprs.conjuncts(Logic.nullAsFalse(filter.condition()));
      if (own.stream().anyMatch(Plans::isVolatile)) {
        List<Expr> steady = own.stream().filter(Logic::isSafe).toList();
        List<Expr> rest = own.stream().filter(part -> !Logic.isSafe(part)).toList();
        return stop(push(filter.input(), steady), Plans.concat(rest, conditions));
      }
      return push(filter.input(), Plans.concat(own, conditions));
    }

    @Override
    public Plan visit(Plan.Project project) {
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
      return stop(project.withInput(push(project.input(), below)), above);
    }

    @Override
    public Plan visit(Plan.Join join) {
      return new JoinPushdown(FilterPushdown.this, join, conditions).result();
    }

    @Override
    public Plan visit(Plan.Aggregate aggregate) {
      // With no keys it has a row even if no row passes.
      return aggregate.keys().isEmpty()
          ? stopAbove(aggregate)
          : pushThrough(aggregate, aggregate.keys());
    }

    @Override
    public Plan visit(Plan.GroupingSets sets) {
      return stopAbove(sets);
    }

    @Override
    public Plan visit(Plan.Window window) {
      return pushThrough(window.withInput(filteredInput(window, conditions)), window.partition());
    }

    @Override
    public Plan visit(Plan.Sort sort) {
      return pushThrough(sort, sort.columns());
    }

    @Override
    public Plan visit(Plan.Limit limit) {
      return stopAbove(limit);
    }

    @Override
    public Plan visit(Plan.UnionAll union) {
      List<Plan> inputs = new ArrayList<>();
      for (Plan input : union.inputs()) {
        Map<Column, Expr> renamed = new HashMap<>();
        List<Column> columns = input.columns();
        for (int i = 0; i < columns.size(); i++) {
          renamed.put(union.columns().get(i), columns.get(i));
        }
        inputs.add(
            push(input, conditions.stream().map(c -> Exprs.substitute(c, renamed)).toList()));
      }
      return new Plan.UnionAll(inputs, union.columns());
    }

    @Override
    public Plan visit(Plan.Unnest unnest) {
      return pushThrough(unnest, unnest.input().columns());
    }

    @Override
    public Plan visit(Plan.Share share) {
      Plan body = push(share.body(), conditions);
      return new Plan.Share(
          share.id(), push(share.definition(), SharedFilters.wantedBy(body, share)), body);
    }

    @Override
    public Plan visit(Plan.Recursive recursive) {
      return stopAbove(recursive);
    }

    @Override
    public Plan visit(Plan.Reread reread) {
      return stopAbove(reread);
    }

    @Override
    public Plan visit(Plan.Write write) {
      return stopAbove(write);
    }

    private Plan stopAbove(Plan plan) {
      return stop(Plans.mapInputs(plan, FilterPushdown.this::apply), conditions);
    }

    /** Lets through the conditions that read only {@code passed}. */
    private Plan pushThrough(Plan.Unary plan, List<Column> passed) {
      Set<Column> available = Set.copyOf(passed);
      List<Expr> below = new ArrayList<>();
      List<Expr> above = new ArrayList<>();
      for (Expr condition : conditions) {
        boolean moves =
            available.containsAll(Exprs.columns(condition))
                && (above.isEmpty() || Logic.isSafe(condition));
        (moves ? below : above).add(condition);
      }
      return stop(plan.withInput(push(plan.input(), below)), above);
    }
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

  /**
   * Filters below a window that only carries values forward through a union. A row with nothing to
   * carry affects no other, so it can go early if a condition above would drop it. This is how
   * {@code WHERE} reaches the left side of an {@code ASOF JOIN}.
   *
   * <pre>
   * Filter(c, Window(last_value(v) IGNORE NULLS, t))
   *   =&gt;  Filter(c, Window(last_value(v) IGNORE NULLS, Filter(c OR v IS NOT NULL, t)))
   * </pre>
   */
  private static Plan filteredInput(Plan.Window window, List<Expr> conditions) {
    if (!(window.input() instanceof Plan.UnionAll union)
        || !window.calls().stream().allMatch(FilterPushdown::carriesForward)) {
      return window.input();
    }
    Set<Column> available = Set.copyOf(union.columns());
    List<Expr> early =
        conditions.stream()
            .filter(each -> Logic.isSafe(each) && available.containsAll(Exprs.columns(each)))
            .toList();
    if (early.isEmpty()) {
      return union;
    }
    List<Expr> needed = new ArrayList<>(List.of(Exprs.and(early)));
    window
        .calls()
        .forEach(each -> needed.add(Exprs.test("is not null", each.call().arguments().get(0))));
    return new Plan.Filter(union, Exprs.or(needed));
  }

  private static boolean carriesForward(WindowCall call) {
    return call.ignoreNulls()
        && call.call().function().equals("last_value")
        && call.frame().equals(WindowCall.Frame.ROWS_SO_FAR);
  }
}
