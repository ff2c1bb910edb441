package dev.anabranch.compiler.parse.query;

import dev.anabranch.storage.error.SqlState;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** {@code UNION [ALL] BY NAME}. */
public final class UnionByName extends SqlSetOperator {
  private static final UnionByName ALL = new UnionByName(true);
  private static final UnionByName DISTINCT = new UnionByName(false);

  private UnionByName(boolean all) {
    super("UNION BY NAME", SqlKind.UNION, SqlStdOperatorTable.UNION.getLeftPrec(), all);
  }

  public static SqlBinaryOperator of(SqlBinaryOperator positional) {
    if (positional.getKind() != SqlKind.UNION) {
      throw SqlState.NOT_SUPPORTED.error("%s BY NAME is not supported.", positional.getName());
    }
    return ((SqlSetOperator) positional).isAll() ? ALL : DISTINCT;
  }
}
