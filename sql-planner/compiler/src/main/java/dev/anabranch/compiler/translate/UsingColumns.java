package dev.anabranch.compiler.translate;

import dev.anabranch.compiler.validate.Conversions;
import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.compiler.validate.NamedColumn;
import dev.anabranch.compiler.validate.query.SqlNodes;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNodeList;

/** The columns that both sides of a {@code USING} or {@code NATURAL} join have. */
final class UsingColumns {
  private record Pair(NamedColumn left, NamedColumn right) {}

  private final JoinType type;
  private final List<Pair> pairs = new ArrayList<>();

  UsingColumns(SqlJoin join, FromNames left, FromNames right) {
    type = join.getJoinType();
    List<NamedColumn> leftColumns = FromNames.visible(left.columns());
    List<NamedColumn> rightColumns = FromNames.visible(right.columns());
    List<String> names =
        join.isNatural()
            ? leftColumns.stream()
                .map(NamedColumn::name)
                .filter(name -> FromNames.find(rightColumns, name) != null)
                .toList()
            : SqlNodes.names((SqlNodeList) join.getCondition());
    for (String name : names) {
      Pair pair =
          new Pair(require(leftColumns, name, "left"), require(rightColumns, name, "right"));
      if (pairs.contains(pair)) {
        throw SqlState.DUPLICATE_COLUMN.error("The column '%s' appears twice in USING.", name);
      }
      pairs.add(pair);
    }
  }

  private static NamedColumn require(List<NamedColumn> columns, String name, String side) {
    NamedColumn column = FromNames.find(columns, name);
    if (column == null) {
      throw SqlState.UNKNOWN_COLUMN.error(
          "The %s side of the join has no column '%s' for USING.", side, name);
    }
    return column;
  }

  Expr condition() {
    return Exprs.and(
        pairs.stream()
            .map(pair -> Functions.call("=", pair.left().column(), pair.right().column()))
            .toList());
  }

  /**
   * Each pair becomes one column, and these come first. A qualified name still refers to that
   * table's own column.
   */
  FromItem merge(Plan joined, FromNames names) {
    List<NamedColumn> merged = new ArrayList<>();
    List<NamedColumn> others = new ArrayList<>(names.columns());
    List<Assignment> computed = new ArrayList<>();
    for (Pair pair : pairs) {
      DataType common = Conversions.common(pair.left().type(), pair.right().type(), "USING");
      NamedColumn kept = type == JoinType.RIGHT ? pair.right() : pair.left();
      Expr value = Exprs.cast(kept.column(), common);
      if (type == JoinType.FULL) {
        value =
            new Expr.Coalesce(List.of(value, Exprs.cast(pair.right().column(), common)), common);
      }
      if (value != kept.column()) {
        kept = NamedColumn.of(new Column(kept.name(), common));
        computed.add(new Assignment(kept.column(), value));
      }
      merged.add(kept);
      others.removeAll(List.of(pair.left(), pair.right()));
    }
    merged.addAll(others);
    return new FromItem(
        Plan.Project.extend(joined, computed), new FromNames(merged, names.tables()));
  }
}
