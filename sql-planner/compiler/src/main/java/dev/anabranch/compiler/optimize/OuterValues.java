package dev.anabranch.compiler.optimize;

import dev.anabranch.compiler.rewrite.Equality;
import dev.anabranch.compiler.rewrite.Plans;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The left side of a lateral join, as the source of the values that its subquery reads. */
final class OuterValues {
  private final int id;
  private final Plan left;
  private final Set<Column> read;
  private final Map<Integer, Plan> shared = new LinkedHashMap<>();

  OuterValues(int id, Plan.Join join) {
    this.id = id;
    this.left = join.left();
    this.read = Plans.readAmong(join.right(), left.columns());
  }

  boolean isReadBy(Expr expression) {
    return Exprs.contains(expression, read::contains);
  }

  boolean isReadBy(Plan plan) {
    return Plans.contains(plan, node -> Plans.expressions(node).stream().anyMatch(this::isReadBy));
  }

  /** A new column for each one that is read, always in the same order. */
  Map<Column, Column> freshCopies() {
    Map<Column, Column> copies = new LinkedHashMap<>();
    read.forEach(column -> copies.put(column, column.fresh()));
    return copies;
  }

  /** Selects the rows whose copies hold the outer row's values. */
  static List<Expr> matching(Map<Column, Column> copies) {
    List<Expr> conditions = new ArrayList<>();
    copies.forEach((column, copy) -> conditions.add(new Equality(column, copy, true).toExpr()));
    return conditions;
  }

  /** Each combination of outer values once. From now on the left side is computed only once. */
  Plan distinctValues(Map<Column, Column> copies) {
    share(id, left);
    List<Integer> fields = copies.keySet().stream().map(left.columns()::indexOf).toList();
    List<Column> columns = List.copyOf(copies.values());
    return new Plan.Aggregate(new Plan.Reread(id, fields, columns), columns, List.of());
  }

  void share(int shareId, Plan definition) {
    shared.put(shareId, definition);
  }

  /** Puts the shared definitions around a plan whose leftmost input is the left side. */
  Plan enclose(Plan plan) {
    Plan result = shared.containsKey(id) ? rereadLeft(plan) : plan;
    List<Map.Entry<Integer, Plan>> definitions = List.copyOf(shared.entrySet());
    for (int i = definitions.size() - 1; i >= 0; i--) {
      result = new Plan.Share(definitions.get(i).getKey(), definitions.get(i).getValue(), result);
    }
    return result;
  }

  private Plan rereadLeft(Plan plan) {
    if (plan != left) {
      return Plans.mapInputs(plan, this::rereadLeft);
    }
    // The definition's columns are visible to nothing but rereads, so this one can take them over.
    return new Plan.Reread(id, Plans.positions(left.columns().size()), left.columns());
  }
}
