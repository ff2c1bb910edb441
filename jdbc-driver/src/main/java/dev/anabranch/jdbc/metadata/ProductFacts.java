package dev.anabranch.jdbc.metadata;

import dev.anabranch.storage.config.Product;
import dev.anabranch.storage.iceberg.Tables;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.RowIdLifetime;

/** The product's names, versions, SQL syntax and limits. */
abstract class ProductFacts implements DatabaseMetaData {
  private static final int NO_LIMIT = 0;

  @Override
  public String getDatabaseProductName() {
    return Product.NAME;
  }

  @Override
  public String getDatabaseProductVersion() {
    return Product.VERSION;
  }

  @Override
  public String getDriverName() {
    return Product.NAME;
  }

  @Override
  public String getDriverVersion() {
    return Product.VERSION;
  }

  @Override
  public int getDriverMajorVersion() {
    return Product.MAJOR;
  }

  @Override
  public int getDriverMinorVersion() {
    return Product.MINOR;
  }

  @Override
  public String getIdentifierQuoteString() {
    return "\"";
  }

  @Override
  public String getSQLKeywords() {
    return "ILIKE,LIMIT,OFFSET,QUALIFY";
  }

  @Override
  public String getNumericFunctions() {
    return "ABS,ACOS,ASIN,ATAN,ATAN2,CEILING,COS,COT,DEGREES,EXP,FLOOR,LOG,LOG10,MOD,PI,POWER,RADIANS,ROUND,SIGN,SIN,SQRT,TAN,TRUNCATE";
  }

  @Override
  public String getStringFunctions() {
    return "ASCII,CHAR,CONCAT,LCASE,LEFT,LENGTH,LTRIM,REPEAT,REPLACE,RIGHT,RTRIM,SUBSTRING,UCASE";
  }

  @Override
  public String getSystemFunctions() {
    return "IFNULL,USER";
  }

  @Override
  public String getTimeDateFunctions() {
    return "CURDATE,CURTIME,DAYOFMONTH,DAYOFYEAR,HOUR,MINUTE,MONTH,NOW,QUARTER,SECOND,TIMESTAMPADD,TIMESTAMPDIFF,WEEK,YEAR";
  }

  @Override
  public String getSearchStringEscape() {
    return "\\";
  }

  @Override
  public String getExtraNameCharacters() {
    return "";
  }

  @Override
  public String getSchemaTerm() {
    return "schema";
  }

  @Override
  public String getProcedureTerm() {
    return "procedure";
  }

  @Override
  public String getCatalogTerm() {
    return "catalog";
  }

  @Override
  public String getCatalogSeparator() {
    return ".";
  }

  @Override
  public int getDefaultTransactionIsolation() {
    return Connection.TRANSACTION_REPEATABLE_READ;
  }

  @Override
  public boolean supportsTransactionIsolationLevel(int level) {
    return level == Connection.TRANSACTION_READ_COMMITTED
        || level == Connection.TRANSACTION_REPEATABLE_READ
        || level == Connection.TRANSACTION_SERIALIZABLE;
  }

  @Override
  public boolean supportsResultSetType(int type) {
    return type == ResultSet.TYPE_FORWARD_ONLY || type == ResultSet.TYPE_SCROLL_INSENSITIVE;
  }

  @Override
  public boolean supportsResultSetConcurrency(int type, int concurrency) {
    return supportsResultSetType(type) && concurrency == ResultSet.CONCUR_READ_ONLY;
  }

  @Override
  public boolean supportsResultSetHoldability(int holdability) {
    return holdability == getResultSetHoldability();
  }

  @Override
  public int getResultSetHoldability() {
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public int getDatabaseMajorVersion() {
    return Product.MAJOR;
  }

  @Override
  public int getDatabaseMinorVersion() {
    return Product.MINOR;
  }

  @Override
  public int getJDBCMajorVersion() {
    return 4;
  }

  @Override
  public int getJDBCMinorVersion() {
    return 2;
  }

  @Override
  public int getSQLStateType() {
    return sqlStateSQL;
  }

  @Override
  public RowIdLifetime getRowIdLifetime() {
    return RowIdLifetime.ROWID_UNSUPPORTED;
  }

  @Override
  public int getMaxBinaryLiteralLength() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxCharLiteralLength() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxColumnNameLength() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxColumnsInGroupBy() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxColumnsInIndex() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxColumnsInOrderBy() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxColumnsInSelect() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxColumnsInTable() {
    return Tables.MAX_COLUMNS;
  }

  @Override
  public int getMaxConnections() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxCursorNameLength() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxIndexLength() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxSchemaNameLength() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxProcedureNameLength() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxCatalogNameLength() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxRowSize() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxStatementLength() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxStatements() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxTableNameLength() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxTablesInSelect() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxUserNameLength() {
    return NO_LIMIT;
  }
}
