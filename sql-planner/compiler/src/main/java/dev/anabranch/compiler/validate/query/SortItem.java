package dev.anabranch.compiler.validate.query;

import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan.SortKey;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** An item of {@code ORDER BY}. Nulls sort high unless it says otherwise. */
public record SortItem(SqlNode value, boolean descending, boolean nullsFirst) {
  public static SortItem of(SqlNode item) {
    SqlKind nulls = item.getKind();
    boolean placed = nulls == SqlKind.NULLS_FIRST || nulls == SqlKind.NULLS_LAST;
    SqlNode directed = placed ? ((SqlCall) item).operand(0) : item;
    boolean descending = directed.getKind() == SqlKind.DESCENDING;
    return new SortItem(
        descending ? ((SqlCall) directed).operand(0) : directed,
        descending,
        placed ? nulls == SqlKind.NULLS_FIRST : descending);
  }

  SortItem by(SqlNode other) {
    return new SortItem(other, descending, nullsFirst);
  }

  public SortKey on(Column column) {
    return new SortKey(column, descending, nullsFirst);
  }
}
