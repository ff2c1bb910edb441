package dev.anabranch.compiler.translate.scope;

import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.SortKey;
import dev.anabranch.engine.plan.WindowCall;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The window function calls of one {@code SELECT}, gathered by partition and order. */
public final class Windows {
  private record Layout(List<Column> partition, List<SortKey> order) {}

  private final ExpressionScope input;

  private final Map<Layout, List<WindowCall>> calls = new LinkedHashMap<>();

  /** Arguments and keys are translated in {@code input}. */
  public Windows(ExpressionScope input) {
    this.input = input;
  }

  public ExpressionScope input() {
    return input;
  }

  /** The result of this call, or of an equal one that is already there. */
  public Column add(List<Column> partition, List<SortKey> order, WindowCall call) {
    List<WindowCall> siblings =
        calls.computeIfAbsent(new Layout(partition, order), layout -> new ArrayList<>());
    for (WindowCall other : siblings) {
      if (Grouping.computeTheSame(call.call(), other.call())
          && call.frame().equals(other.frame())
          && call.ignoreNulls() == other.ignoreNulls()) {
        return other.call().output();
      }
    }
    siblings.add(call);
    return call.call().output();
  }

  public Plan applyTo(Plan rows) {
    Plan plan = input.prepare(rows);
    for (Map.Entry<Layout, List<WindowCall>> each : calls.entrySet()) {
      plan =
          new Plan.Window(plan, each.getKey().partition(), each.getKey().order(), each.getValue());
    }
    return plan;
  }
}
