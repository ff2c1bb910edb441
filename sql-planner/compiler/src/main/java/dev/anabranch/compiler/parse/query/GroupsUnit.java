package dev.anabranch.compiler.parse.query;

import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;

/** Stands where a window says {@code ROWS}, for a frame that counts {@code GROUPS} of peers. */
public final class GroupsUnit extends SqlLiteral {
  public GroupsUnit(SqlParserPos position) {
    super(true, SqlTypeName.BOOLEAN, position);
  }

  public static boolean isIn(SqlWindow window) {
    return window.getOperandList().stream().anyMatch(GroupsUnit.class::isInstance);
  }
}
