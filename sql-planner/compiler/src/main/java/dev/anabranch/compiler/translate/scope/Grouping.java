package dev.anabranch.compiler.translate.scope;

import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.compiler.validate.NamedColumn;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The keys and aggregates of one {@code SELECT}, gathered while its clauses are translated. */
public final class Grouping {
  private final ExpressionScope input;
  private final List<Assignment> keys = new ArrayList<>();
  private final Map<Expr, Integer> keyPositions = new HashMap<>();
  private final List<AggregateCall> calls = new ArrayList<>();
  private final Column setIndex = new Column("grouping set", DataType.INT);
  private List<Set<Integer>> sets = List.of();
  private @Nullable NamedColumn ungrouped;

  /** Keys and the aggregates' arguments are translated in {@code input}. */
  public Grouping(ExpressionScope input) {
    this.input = input;
  }

  public ExpressionScope input() {
    return input;
  }

  /** Adds a key unless it is there, and returns its position. */
  public int addKey(Expr value) {
    Expr key = input.finish(value);
    Integer position = keyPositions.get(key);
    if (position == null) {
      position = keys.size();
      keyPositions.put(key, position);
      keys.add(Assignment.keep(input.column(key)));
    }
    return position;
  }

  /**
   * Sets the grouping sets, after the last key is added. A query that never calls this is grouped
   * only if it has an aggregate.
   */
  public void groupBy(List<Set<Integer>> keySets) {
    sets = keySets;
    if (sets.size() > 1) {
      keys.replaceAll(key -> new Assignment(key.column().fresh(), key.value()));
    }
  }

  public Column key(int position) {
    return keys.get(position).column();
  }

  /** The result of this call, or of an equal one that is already there. */
  public Column add(AggregateCall call) {
    for (AggregateCall other : calls) {
      if (computeTheSame(call, other)) {
        return other.output();
      }
    }
    calls.add(call);
    return call.output();
  }

  static boolean computeTheSame(AggregateCall left, AggregateCall right) {
    return left.function().equals(right.function())
        && left.arguments().equals(right.arguments())
        && left.distinct() == right.distinct()
        && left.filter() == right.filter()
        && left.order().equals(right.order());
  }

  /**
   * {@code grouping(arguments)}: a bit for each, the last one lowest, set if a row's set lacks it.
   */
  public Expr groupingMask(List<Expr> arguments) {
    if (arguments.isEmpty()
        || arguments.size() >= Integer.SIZE
        || !keyPositions.keySet().containsAll(arguments)) {
      throw SqlState.GROUPING_ERROR.error(
          "grouping() takes 1 to 31 of the expressions in GROUP BY.");
    }
    List<Expr> arms = new ArrayList<>();
    for (int set = 0; set < sets.size(); set++) {
      int bits = 0;
      for (Expr argument : arguments) {
        bits = bits * 2 + (sets.get(set).contains(keyPositions.get(argument)) ? 0 : 1);
      }
      if (set < sets.size() - 1) {
        arms.add(Exprs.test("=", setIndex, new Literal(set, DataType.INT)));
      }
      arms.add(new Literal(bits, DataType.INT));
    }
    return arms.size() == 1 ? arms.get(0) : new Expr.Case(arms, DataType.INT);
  }

  /** Replaces the largest parts of an expression that are keys by the keys' columns. */
  Expr replaceKeys(Expr expression) {
    if (expression instanceof Literal || (sets.isEmpty() && ungrouped != null)) {
      return expression;
    }
    Integer position = keys.isEmpty() ? null : keyPositions.get(expression);
    if (position != null) {
      return key(position);
    }
    if (expression instanceof Column column) {
      NamedColumn named = input.names().describe(column);
      if (named != null && isDeterminedByKeys(column)) {
        return key(addKey(column));
      }
      ungrouped = ungrouped == null ? named : ungrouped;
    }
    return expression.mapArguments(this::replaceKeys);
  }

  private boolean isDeterminedByKeys(Column column) {
    return sets.size() == 1
        && FromNames.describe(input.names().determinedBy(keyPositions.keySet()), column) != null;
  }

  public Plan applyTo(Plan rows) {
    if (sets.isEmpty() && calls.isEmpty()) {
      return rows;
    }
    if (ungrouped != null) {
      // The validator does not look into subqueries, which may read or aggregate these columns.
      throw SqlState.GROUPING_ERROR.error(
          "Expression '%s' is not being grouped. Add it to GROUP BY, or put it in an aggregate such as max().",
          ungrouped.name());
    }
    Plan prepared = input.prepare(rows);
    return sets.size() > 1
        ? new Plan.GroupingSets(prepared, keys, sets, setIndex, calls)
        : new Plan.Aggregate(prepared, keys.stream().map(Assignment::column).toList(), calls);
  }
}
