package dev.anabranch.compiler.parse;

import dev.anabranch.compiler.parse.query.TableOperator;
import dev.anabranch.compiler.syntax.Argument;
import dev.anabranch.compiler.syntax.At;
import dev.anabranch.storage.error.SqlState;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.SqlWriter;
import org.jspecify.annotations.Nullable;

/**
 * {@code table AT version} in a {@code FROM} clause, below any alias. The one operand is the
 * table's identifier, or a {@code COLLECTION_TABLE} call. The version lives in the operator, so it
 * survives Calcite's copying of calls.
 */
public final class AtOperator extends SqlSpecialOperator {
  private final At at;

  private AtOperator(At at) {
    super("AT", SqlKind.OTHER);
    this.at = at;
  }

  /** The table itself if there is no version. */
  public static SqlNode wrap(SqlNode table, @Nullable At at) {
    if (at == null) {
      return table;
    }
    if (!(table instanceof SqlIdentifier) && table.getKind() != SqlKind.COLLECTION_TABLE) {
      throw SqlState.SYNTAX_ERROR.error(
          "AT at line %d must follow the name of a table or view, or a table function.",
          table.getParserPosition().getEndLineNum());
    }
    return new AtOperator(at).createCall(table.getParserPosition(), table);
  }

  /** {@code table FOR TIMESTAMP AS OF time}. A literal stays text, so that it keeps its zone. */
  static SqlNode asOf(SqlNode table, SqlNode time) {
    if (time instanceof SqlDynamicParam parameter) {
      return wrap(table, new At.Timestamp(new Argument.Parameter(parameter.getIndex())));
    } else if (time instanceof SqlUnknownLiteral literal) {
      return wrap(table, new At.Timestamp(new Argument.Text(literal.getValue())));
    } else if (time instanceof SqlCharStringLiteral text) {
      return wrap(table, new At.Timestamp(new Argument.Text(text.getValueAs(String.class))));
    }
    return TableOperator.AS_OF.of(table, time);
  }

  /** The version, if this node is such a call. */
  public static @Nullable At versionOf(SqlNode node) {
    return node instanceof SqlCall call && call.getOperator() instanceof AtOperator operator
        ? operator.at
        : null;
  }

  /** The operand of such a call, and any other node as it is. */
  public static SqlNode tableOf(SqlNode node) {
    return versionOf(node) == null ? node : ((SqlCall) node).operand(0);
  }

  @Override
  public void unparse(SqlWriter writer, SqlCall call, int leftPrecedence, int rightPrecedence) {
    call.operand(0).unparse(writer, leftPrecedence, rightPrecedence);
    writer.keyword("AT");
    writer.literal(at.toString());
  }
}
