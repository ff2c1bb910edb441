package dev.anabranch.compiler.parse.query;

import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** A clause in {@code FROM} that makes other rows of an item, which is its first operand. */
public enum TableOperator {
  /** Then the measures, the pairs of a column and its values, the groups and the default. */
  PIVOT,
  /** Then the source columns, the name column, the value columns, and whether nulls stay. */
  UNPIVOT,
  /** Then the size and the seed. */
  SAMPLE_PERCENT,
  /** Then the size and the seed. */
  SAMPLE_ROWS,
  /** Then an expression for the time. */
  AS_OF,
  SUMMARIZE;

  private static final class Operator extends SqlSpecialOperator {
    private final TableOperator clause;

    Operator(TableOperator clause) {
      super(clause.name(), SqlKind.OTHER);
      this.clause = clause;
    }
  }

  public SqlNode of(@Nullable SqlNode... operands) {
    return new Operator(this).createCall(SqlParserPos.ZERO, operands);
  }

  /** The clause, if this node is such a call. */
  public static @Nullable TableOperator find(@Nullable SqlNode node) {
    return node instanceof SqlCall call && call.getOperator() instanceof Operator operator
        ? operator.clause
        : null;
  }

  /** {@code SELECT * FROM rows}. */
  public static SqlSelect selectAll(SqlNode rows, @Nullable SqlNode where) {
    SqlNodeList star = SqlNodeList.of(SqlIdentifier.star(SqlParserPos.ZERO));
    return new SqlSelect(
        SqlParserPos.ZERO, null, star, rows, where, null, null, null, null, null, null, null, null);
  }
}
