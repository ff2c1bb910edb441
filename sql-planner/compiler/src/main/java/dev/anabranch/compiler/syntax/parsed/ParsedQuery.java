package dev.anabranch.compiler.syntax.parsed;

import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** A query, for {@code Binder} to translate. Only the compiler reads its node. */
public record ParsedQuery(SqlNode node) {
  /** The rows of a {@code VALUES} list; none for any other query. */
  public List<List<ParsedExpression>> valueRows() {
    if (node.getKind() != SqlKind.VALUES) {
      return List.of();
    }
    return operands(node).stream()
        .map(row -> operands(row).stream().map(ParsedExpression::new).toList())
        .toList();
  }

  private static List<SqlNode> operands(SqlNode call) {
    return ((SqlCall) call).getOperandList();
  }
}
