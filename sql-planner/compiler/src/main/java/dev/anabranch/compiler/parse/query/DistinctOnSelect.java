package dev.anabranch.compiler.parse.query;

import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;

/** {@code SELECT DISTINCT ON (keys) ...}: the first row for each value of the keys. */
public final class DistinctOnSelect extends SqlSelect {
  private final SqlNodeList keys;

  public DistinctOnSelect(SqlSelect select, SqlNodeList keys) {
    super(
        select.getParserPosition(),
        null,
        select.getSelectList(),
        select.getFrom(),
        select.getWhere(),
        select.getGroup(),
        select.getHaving(),
        select.getWindowList(),
        select.getQualify(),
        null,
        null,
        null,
        null);
    this.keys = keys;
  }

  public SqlNodeList keys() {
    return keys;
  }
}
