package dev.anabranch.compiler.validate.query;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Builds parse trees and takes them apart. */
public final class SqlNodes {
  /** These take the value that {@code WITHIN GROUP} orders by as their first argument. */
  public static final Set<String> ORDERED_SET_FUNCTIONS =
      Set.of("percentile_cont", "percentile_disc", "mode");

  private SqlNodes() {}

  /** A {@code SELECT} with no clause but its list. */
  public static SqlSelect select(SqlNodeList items) {
    return new SqlSelect(
        SqlParserPos.ZERO, null, items, null, null, null, null, null, null, null, null, null, null);
  }

  /** The name is a literal, which the validator cannot take for a column or an alias. */
  static SqlNode field(SqlNode struct, String name) {
    return SqlStdOperatorTable.DOT.createCall(
        SqlParserPos.ZERO, struct, SqlLiteral.createCharString(name, SqlParserPos.ZERO));
  }

  /** The name after the dot, in a validated tree. */
  public static String fieldName(SqlCall dot) {
    return dot.<SqlLiteral>operand(1).getValueAs(String.class);
  }

  /** The call inside any {@code FILTER}, {@code WITHIN GROUP} and {@code IGNORE NULLS}. */
  static SqlCall function(SqlCall call) {
    return switch (call.getKind()) {
      case FILTER, WITHIN_GROUP, IGNORE_NULLS, RESPECT_NULLS -> function(call.operand(0));
      default -> call;
    };
  }

  /** The values of a row such as {@code (a, b)}, or else the node alone. */
  public static List<SqlNode> fields(SqlNode node) {
    return node.getKind() == SqlKind.ROW ? ((SqlCall) node).getOperandList() : List.of(node);
  }

  public static boolean isLiteralOrParameter(SqlNode node) {
    return node instanceof SqlLiteral || node instanceof SqlDynamicParam;
  }

  /** The simple names of a list such as {@code (a, b)}. */
  public static List<String> names(@Nullable List<SqlNode> identifiers) {
    return identifiers == null
        ? List.of()
        : identifiers.stream().map(name -> ((SqlIdentifier) name).getSimple()).toList();
  }

  /** The node and all below it, in no order. */
  public static List<SqlNode> parts(SqlNode root) {
    List<SqlNode> parts = new ArrayList<>(List.of(root));
    for (int i = 0; i < parts.size(); i++) {
      if (parts.get(i) instanceof SqlNodeList list) {
        parts.addAll(list);
      } else if (parts.get(i) instanceof SqlCall call) {
        call.getOperandList().stream().filter(Objects::nonNull).forEach(parts::add);
      }
    }
    return parts;
  }

  /** The operands of a chain such as {@code a AND b AND c}, however long, in order. */
  public static List<SqlNode> flatten(SqlNode chain, SqlKind kind) {
    List<SqlNode> operands = new ArrayList<>();
    Deque<SqlNode> waiting = new ArrayDeque<>(List.of(chain));
    while (!waiting.isEmpty()) {
      SqlNode node = waiting.removeLast();
      if (node.getKind() == kind) {
        waiting.addAll(((SqlCall) node).getOperandList());
      } else {
        operands.add(node);
      }
    }
    Collections.reverse(operands);
    return operands;
  }
}
