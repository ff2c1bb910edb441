package dev.anabranch.compiler.parse;

import java.util.EnumSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * An expression or the word {@code DEFAULT}, for {@code Binder} or {@code PlanBuilder} to
 * translate. Only the compiler reads its node.
 */
public record ParsedExpression(SqlNode node) {
  public static final ParsedExpression TRUE =
      new ParsedExpression(SqlLiteral.createBoolean(true, SqlParserPos.ZERO));

  public boolean hasSubquery() {
    return contains(node, SqlKind.QUERY);
  }

  public boolean hasParameter() {
    return contains(node, EnumSet.of(SqlKind.DYNAMIC_PARAM));
  }

  /** Its index, if it is a lone {@code ?}. */
  public OptionalInt asParameter() {
    return node instanceof SqlDynamicParam parameter
        ? OptionalInt.of(parameter.getIndex())
        : OptionalInt.empty();
  }

  private static boolean contains(@Nullable SqlNode node, Set<SqlKind> kinds) {
    if (node == null) {
      return false;
    }
    List<? extends @Nullable SqlNode> parts =
        node instanceof SqlCall call
            ? call.getOperandList()
            : node instanceof SqlNodeList list ? list : List.of();
    return node.isA(kinds) || parts.stream().anyMatch(part -> contains(part, kinds));
  }
}
