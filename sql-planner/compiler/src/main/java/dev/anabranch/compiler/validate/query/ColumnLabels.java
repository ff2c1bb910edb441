package dev.anabranch.compiler.validate.query;

import dev.anabranch.compiler.parse.query.SqlCalls;
import dev.anabranch.compiler.validate.TypeNames;
import dev.anabranch.storage.type.Names;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.SqlWith;

/** The labels of select list items, as PostgreSQL chooses them. */
public final class ColumnLabels {
  private static final String NONE = "?column?";

  private ColumnLabels() {}

  public static String of(SqlNode node) {
    if (node instanceof SqlIdentifier name) {
      return name.isStar() ? NONE : name.names.get(name.names.size() - 1);
    } else if (node instanceof SqlUnknownLiteral literal) {
      return Names.fold(literal.tag);
    } else if (node instanceof SqlSelect select) {
      return select.getSelectList().isEmpty() ? NONE : of(select.getSelectList().get(0));
    } else if (node instanceof SqlWith with) {
      return of(with.body);
    }
    return node instanceof SqlCall call ? ofCall(call) : NONE;
  }

  private static String ofCall(SqlCall call) {
    return switch (call.getKind()) {
      case AS, DOT -> of(call.operand(1));
      case OVER,
          FILTER,
          WITHIN_GROUP,
          IGNORE_NULLS,
          RESPECT_NULLS,
          ITEM,
          ORDER_BY,
          UNION,
          INTERSECT,
          EXCEPT ->
          of(call.operand(0));
      case CAST, SAFE_CAST -> {
        String label = of(call.operand(0));
        yield label.equals(NONE) && call.operand(1) instanceof SqlDataTypeSpec type
            ? TypeNames.name(type.getTypeNameSpec())
            : label;
      }
      case CASE, EXISTS, ROW, ARRAY_VALUE_CONSTRUCTOR, ARRAY_QUERY_CONSTRUCTOR ->
          Names.fold(call.getOperator().getName());
      default ->
          call.getOperator() instanceof SqlFunction function && !SqlCalls.isOperator(function)
              ? Names.fold(function.getName())
              : NONE;
    };
  }
}
