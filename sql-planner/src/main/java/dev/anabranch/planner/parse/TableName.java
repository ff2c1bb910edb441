package dev.anabranch.planner.parse;

import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** The name of a table, view or check that a statement is about, and its {@code AT} clause. */
public record TableName(List<String> parts, @Nullable At at) {
  public String simpleName() {
    return parts.get(parts.size() - 1);
  }

  /** This table as an item of a {@code FROM} clause. */
  public SqlNode toNode() {
    return AtOperator.wrap(new SqlIdentifier(parts, SqlParserPos.ZERO), at);
  }

  @Override
  public String toString() {
    return String.join(".", parts);
  }
}
