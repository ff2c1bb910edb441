package dev.anabranch.planner.translate.expression;

import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.Declaration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;

/** Questions about a parse tree that must be answered before it can be translated. */
public final class Syntax {
  private Syntax() {}

  /** The node and all below it, in no order, without the names of fields. */
  public static List<SqlNode> parts(SqlNode root, boolean insideSubqueries) {
    List<SqlNode> parts = new ArrayList<>(List.of(root));
    for (int i = 0; i < parts.size(); i++) {
      SqlNode node = parts.get(i);
      if (node instanceof SqlNodeList list) {
        parts.addAll(list);
      } else if (node.getKind() == SqlKind.DOT) {
        parts.add(((SqlCall) node).operand(0));
      } else if (node instanceof SqlCall call && (insideSubqueries || !call.isA(SqlKind.QUERY))) {
        call.getOperandList().stream().filter(Objects::nonNull).forEach(parts::add);
      }
    }
    return parts;
  }

  /** Whether an expression names a column, and calls no aggregate or window function. */
  public static boolean isPerRow(SqlNode expression) {
    List<SqlNode> parts = parts(expression, false);
    return parts.stream().anyMatch(SqlIdentifier.class::isInstance)
        && parts.stream().noneMatch(Syntax::spansRows);
  }

  private static boolean spansRows(SqlNode node) {
    return node instanceof SqlCall call
        && Functions.find(FunctionCalls.name(call))
            .filter(found -> found.kind() != Declaration.Kind.SCALAR)
            .isPresent();
  }
}
