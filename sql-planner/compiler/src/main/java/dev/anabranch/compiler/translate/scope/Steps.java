package dev.anabranch.compiler.translate.scope;

import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * The operators that a clause's expressions need below them: projections, and joins for subqueries.
 */
public final class Steps {
  /** An operator that adds columns to a plan, which must have the columns in {@code reads}. */
  public record Step(Set<Column> reads, UnaryOperator<Plan> operator) {}

  private final Environment environment;
  private final List<Step> steps = new ArrayList<>();
  private final Map<Expr, Column> computed = new HashMap<>();
  private final Map<Column, Expr> pending = new LinkedHashMap<>();
  private boolean expanded;

  public Steps(Environment environment) {
    this.environment = environment;
  }

  /** A column of these rows that holds the value. */
  public Column column(Expr value) {
    if (value instanceof Column column && !environment.isOuter(column)) {
      return column;
    }
    Column known = computed.get(value);
    if (known != null) {
      return known;
    }
    if (Exprs.contains(value, part -> part instanceof Column read && pending.containsKey(read))) {
      flush();
    }
    Column column =
        new Column(value instanceof Expr.Call call ? call.function() : "value", value.type());
    pending.put(column, value);
    if (Functions.isDeterministic(value)) {
      computed.put(value, column);
    }
    return column;
  }

  public void add(Set<Column> reads, UnaryOperator<Plan> operator) {
    flush();
    steps.add(new Step(reads, operator));
  }

  private void flush() {
    if (pending.isEmpty()) {
      return;
    }
    List<Assignment> assignments = new ArrayList<>();
    Set<Column> reads = new HashSet<>();
    pending.forEach(
        (column, value) -> {
          assignments.add(new Assignment(column, value));
          Exprs.addColumns(value, reads);
        });
    pending.clear();
    steps.add(new Step(reads, input -> Plan.Project.extend(input, assignments)));
  }

  /** True for the first set-returning call only, since a clause may have just one. */
  public boolean claimSetReturningCall() {
    boolean first = !expanded;
    expanded = true;
    return first;
  }

  public boolean isEmpty() {
    return steps.isEmpty() && pending.isEmpty();
  }

  /** Removes and returns the steps so far, in order. */
  public List<Step> take() {
    flush();
    List<Step> taken = List.copyOf(steps);
    steps.clear();
    computed.clear();
    return taken;
  }

  public Plan applyTo(Plan input) {
    return apply(take(), input);
  }

  public static Plan apply(List<Step> steps, Plan input) {
    Plan plan = input;
    for (Step step : steps) {
      plan = step.operator().apply(plan);
    }
    return plan;
  }
}
