package dev.anabranch.planner.translate.scope;

import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.SortKey;
import dev.anabranch.engine.plan.WindowCall;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlWindow;

/** The window function calls of one {@code SELECT}, gathered by partition and order. */
public final class Windows {
  private record Layout(List<Column> partition, List<SortKey> order) {}

  private final Scope input;
  private final Map<String, SqlWindow> declared = new HashMap<>();
  private final Map<Layout, List<WindowCall>> calls = new LinkedHashMap<>();

  /**
   * Arguments and keys are translated in {@code input}; the {@code WINDOW} clause names windows.
   */
  public Windows(Scope input, SqlNodeList windowClause) {
    this.input = input;
    for (SqlNode node : windowClause) {
      SqlWindow window = (SqlWindow) node;
      String name = requireNonNull(window.getDeclName()).getSimple();
      if (window.getRefName() != null) {
        named(window.getRefName());
      }
      if (declared.put(Names.fold(name), window) != null) {
        throw SqlState.WINDOWING_ERROR.error("The window '%s' is declared twice.", name);
      }
    }
  }

  public Scope input() {
    return input;
  }

  public SqlWindow named(SqlIdentifier name) {
    SqlWindow window = declared.get(Names.fold(name.getSimple()));
    if (window == null) {
      throw SqlState.UNKNOWN_OBJECT.error(
          "There is no window '%s'. Declare it in the WINDOW clause.", name.getSimple());
    }
    return window;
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
