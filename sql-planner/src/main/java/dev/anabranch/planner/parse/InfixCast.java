package dev.anabranch.planner.parse;

import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** {@code value::type}, which becomes a plain {@code CAST} as it is parsed. */
final class InfixCast extends SqlBinaryOperator {
  static final InfixCast OPERATOR = new InfixCast();

  /** Tighter than a sign, looser than a subscript. */
  private static final int PRECEDENCE = 94;

  private InfixCast() {
    super("::", SqlKind.OTHER, PRECEDENCE, true, null, null, null);
  }

  @Override
  public SqlCall createCall(
      @Nullable SqlLiteral quantifier, SqlParserPos position, @Nullable SqlNode... operands) {
    return SqlStdOperatorTable.CAST.createCall(position, operands);
  }
}
