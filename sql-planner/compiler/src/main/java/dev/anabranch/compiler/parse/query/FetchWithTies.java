package dev.anabranch.compiler.parse.query;

import org.apache.calcite.sql.SqlOrderBy;

/** {@code ORDER BY ... FETCH FIRST n ROWS WITH TIES}. */
public final class FetchWithTies extends SqlOrderBy {
  public FetchWithTies(SqlOrderBy ordered) {
    super(
        ordered.getParserPosition(),
        ordered.query,
        ordered.orderList,
        ordered.offset,
        ordered.fetch);
  }
}
