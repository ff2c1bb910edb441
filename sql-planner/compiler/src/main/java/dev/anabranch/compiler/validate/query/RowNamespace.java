package dev.anabranch.compiler.validate.query;

import dev.anabranch.compiler.validate.NamedColumn;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.validate.SelectNamespace;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.jspecify.annotations.Nullable;

/** The names of some translated columns, under a key that is unique among the enclosing scopes. */
final class RowNamespace extends SelectNamespace {
  private static final SqlSelect NO_QUERY = SqlNodes.select(SqlNodeList.EMPTY);

  private final String key;
  private final List<NamedColumn> columns;
  private final int level;

  RowNamespace(
      SqlValidatorImpl validator,
      String key,
      List<NamedColumn> columns,
      List<String> fieldNames,
      int level) {
    super(validator, NO_QUERY, NO_QUERY);
    this.key = key;
    this.columns = columns;
    this.level = level;
    setType(PlaceholderType.row(fieldNames));
  }

  String key() {
    return key;
  }

  List<NamedColumn> columns() {
    return columns;
  }

  int level() {
    return level;
  }

  String fieldName(int field) {
    return getRowType().getFieldList().get(field).getName();
  }

  /** With no alias to rename by, a name keeps the qualifier that found it. */
  @Override
  public @Nullable SqlNode getEnclosingNode() {
    return null;
  }
}
