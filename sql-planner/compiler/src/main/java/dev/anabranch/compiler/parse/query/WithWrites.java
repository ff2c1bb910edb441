package dev.anabranch.compiler.parse.query;

import dev.anabranch.compiler.syntax.Dml;
import dev.anabranch.compiler.syntax.Syntax;
import dev.anabranch.compiler.syntax.parsed.ParsedQuery;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Builds a {@code WITH} that has to do with a change of rows. */
public final class WithWrites {
  private static final SqlParserPos NOWHERE = SqlParserPos.ZERO;

  private WithWrites() {}

  /** A recursive query becomes one that stands by itself. */
  public static Syntax.With.Item item(
      String name, List<String> columns, Syntax statement, boolean recursive) {
    Syntax.With.Item item = new Syntax.With.Item(name, columns, statement);
    if (!recursive || !(statement instanceof Syntax.Query)) {
      return item;
    }
    SqlNode all =
        RowAssignment.selectFrom(SqlIdentifier.star(NOWHERE), new SqlIdentifier(name, NOWHERE));
    return new Syntax.With.Item(name, columns, new Syntax.Query(before(List.of(item), true, all)));
  }

  /** Queries before a plain {@code INSERT} move into its own, where their rows need not be kept. */
  public static Syntax of(List<Syntax.With.Item> items, Syntax body) {
    if (body instanceof Dml.Insert insert
        && insert.source() != null
        && insert.source().valueRows().isEmpty()
        && insert.onConflict() == null
        && insert.replaceWhere() == null
        && items.stream().allMatch(item -> item.statement() instanceof Syntax.Query)) {
      return new Dml.Insert(
          insert.table(),
          insert.alias(),
          insert.columns(),
          before(items, false, insert.source().node()),
          insert.overwrite(),
          null,
          null,
          insert.overriding(),
          insert.byName());
    }
    return new Syntax.With(items, body);
  }

  private static ParsedQuery before(List<Syntax.With.Item> items, boolean recursive, SqlNode body) {
    SqlNodeList list = new SqlNodeList(NOWHERE);
    for (Syntax.With.Item item : items) {
      SqlNodeList columns =
          new SqlNodeList(
              item.columns().stream().map(name -> new SqlIdentifier(name, NOWHERE)).toList(),
              NOWHERE);
      list.add(
          new SqlWithItem(
              NOWHERE,
              new SqlIdentifier(item.name(), NOWHERE),
              columns,
              ((Syntax.Query) item.statement()).query().node(),
              SqlLiteral.createBoolean(recursive, NOWHERE)));
    }
    return new ParsedQuery(new SqlWith(NOWHERE, list, body));
  }
}
