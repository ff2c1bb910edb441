package dev.anabranch.compiler.parse.query;

import dev.anabranch.compiler.syntax.parsed.ParsedExpression;
import dev.anabranch.compiler.syntax.parsed.ParsedQuery;
import dev.anabranch.storage.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** {@code SET (a, b) = (SELECT ...)}, as one subquery for each column. */
public final class RowAssignment {
  private static final SqlParserPos NOWHERE = SqlParserPos.ZERO;

  private RowAssignment() {}

  public static List<ParsedExpression> values(ParsedQuery row, int width) {
    SqlNode inner = row.node() instanceof SqlOrderBy ordered ? ordered.query : row.node();
    if (inner instanceof SqlSelect select && select.getSelectList().size() > width) {
      throw SqlState.SYNTAX_ERROR.error(
          "SET lists %d columns, and %d values for them.", width, select.getSelectList().size());
    }
    List<SqlNode> aliased =
        new ArrayList<>(List.of(row.node(), new SqlIdentifier("assigned", NOWHERE)));
    IntStream.range(0, width).forEach(i -> aliased.add(new SqlIdentifier("value" + i, NOWHERE)));
    SqlNode from = SqlStdOperatorTable.AS.createCall(NOWHERE, aliased);
    return aliased.stream()
        .skip(2)
        .map(column -> new ParsedExpression(selectFrom(column, from)))
        .toList();
  }

  public static SqlNode selectFrom(SqlNode item, SqlNode from) {
    return new SqlSelect(
        NOWHERE,
        null,
        SqlNodeList.of(item),
        from,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null);
  }
}
