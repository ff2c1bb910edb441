package dev.anabranch.jdbc.result;

import static java.util.Objects.requireNonNullElse;

import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.jdbc.call.PlainWrapper;
import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.jdbc.value.JdbcType;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;

/** Describes the columns of a result. */
public final class ColumnsMetaData implements ResultSetMetaData, PlainWrapper {
  private static final ResultColumn.Origin COMPUTED =
      new ResultColumn.Origin("", "", "", "", false);

  private final List<ResultColumn> columns;

  public ColumnsMetaData(List<ResultColumn> columns) {
    this.columns = columns;
  }

  private ResultColumn column(int column) throws SQLException {
    SqlErrors.checkIndex(column, columns.size(), "column");
    return columns.get(column - 1);
  }

  private JdbcType type(int column) throws SQLException {
    return JdbcType.of(column(column).type());
  }

  private ResultColumn.Origin origin(int column) throws SQLException {
    return requireNonNullElse(column(column).origin(), COMPUTED);
  }

  @Override
  public int getColumnCount() {
    return columns.size();
  }

  @Override
  public String getColumnLabel(int column) throws SQLException {
    return column(column).label();
  }

  @Override
  public String getColumnName(int column) throws SQLException {
    return origin(column) == COMPUTED ? getColumnLabel(column) : origin(column).column();
  }

  @Override
  public String getTableName(int column) throws SQLException {
    return origin(column).table();
  }

  @Override
  public String getSchemaName(int column) throws SQLException {
    return origin(column).schema();
  }

  @Override
  public String getCatalogName(int column) throws SQLException {
    return origin(column).catalog();
  }

  @Override
  public int getColumnType(int column) throws SQLException {
    return type(column).code();
  }

  @Override
  public String getColumnTypeName(int column) throws SQLException {
    return type(column).name();
  }

  @Override
  public String getColumnClassName(int column) throws SQLException {
    return type(column).javaClass().getName();
  }

  @Override
  public int getPrecision(int column) throws SQLException {
    return type(column).precision();
  }

  @Override
  public int getScale(int column) throws SQLException {
    return type(column).scale();
  }

  @Override
  public int getColumnDisplaySize(int column) throws SQLException {
    return type(column).displaySize();
  }

  @Override
  public boolean isSigned(int column) throws SQLException {
    return type(column).isSigned();
  }

  @Override
  public int isNullable(int column) throws SQLException {
    return column(column).nullable() ? columnNullable : columnNoNulls;
  }

  @Override
  public boolean isCaseSensitive(int column) throws SQLException {
    return type(column).code() == Types.VARCHAR;
  }

  @Override
  public boolean isAutoIncrement(int column) throws SQLException {
    return origin(column).identity();
  }

  @Override
  public boolean isSearchable(int column) throws SQLException {
    column(column);
    return true;
  }

  @Override
  public boolean isCurrency(int column) throws SQLException {
    column(column);
    return false;
  }

  @Override
  public boolean isReadOnly(int column) throws SQLException {
    return origin(column) == COMPUTED;
  }

  @Override
  public boolean isWritable(int column) throws SQLException {
    return !isReadOnly(column);
  }

  @Override
  public boolean isDefinitelyWritable(int column) throws SQLException {
    column(column);
    return false;
  }
}
