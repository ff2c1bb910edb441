package dev.anabranch.planner.parse.query;

import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.parser.SqlParserPos;

/** A window whose frame counts {@code GROUPS} of peers. */
public final class GroupsWindow extends SqlWindow {
  public GroupsWindow(SqlWindow window) {
    super(
        window.getParserPosition(),
        null,
        window.getRefName(),
        window.getPartitionList(),
        window.getOrderList(),
        SqlLiteral.createBoolean(false, SqlParserPos.ZERO),
        window.getLowerBound(),
        window.getUpperBound(),
        null,
        window.getExclude());
  }
}
