package dev.anabranch.jdbc.metadata;

import dev.anabranch.jdbc.call.Product;
import dev.anabranch.storage.iceberg.Tables;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.RowIdLifetime;

/** Names, versions, spellings and limits. */
interface ProductFacts extends DatabaseMetaData {
  int NO_LIMIT = 0;

  @Override
  default String getDatabaseProductName() {
    return Product.NAME;
  }

  @Override
  default String getDatabaseProductVersion() {
    return Product.VERSION;
  }

  @Override
  default String getDriverName() {
    return Product.NAME;
  }

  @Override
  default String getDriverVersion() {
    return Product.VERSION;
  }

  @Override
  default int getDriverMajorVersion() {
    return Product.MAJOR;
  }

  @Override
  default int getDriverMinorVersion() {
    return Product.MINOR;
  }

  @Override
  default String getIdentifierQuoteString() {
    return "\"";
  }

  @Override
  default String getSQLKeywords() {
    return "ILIKE,LIMIT,OFFSET,QUALIFY";
  }

  @Override
  default String getNumericFunctions() {
    return "ABS,ACOS,ASIN,ATAN,ATAN2,CEILING,COS,COT,DEGREES,EXP,FLOOR,LOG,LOG10,MOD,PI,POWER,RADIANS,ROUND,SIGN,SIN,SQRT,TAN,TRUNCATE";
  }

  @Override
  default String getStringFunctions() {
    return "ASCII,CHAR,CONCAT,LCASE,LEFT,LENGTH,LTRIM,REPEAT,REPLACE,RIGHT,RTRIM,SUBSTRING,UCASE";
  }

  @Override
  default String getSystemFunctions() {
    return "IFNULL,USER";
  }

  @Override
  default String getTimeDateFunctions() {
    return "CURDATE,CURTIME,DAYOFMONTH,DAYOFYEAR,HOUR,MINUTE,MONTH,NOW,QUARTER,SECOND,TIMESTAMPADD,TIMESTAMPDIFF,WEEK,YEAR";
  }

  @Override
  default String getSearchStringEscape() {
    return "\\";
  }

  @Override
  default String getExtraNameCharacters() {
    return "";
  }

  @Override
  default String getSchemaTerm() {
    return "schema";
  }

  @Override
  default String getProcedureTerm() {
    return "procedure";
  }

  @Override
  default String getCatalogTerm() {
    return "catalog";
  }

  @Override
  default String getCatalogSeparator() {
    return ".";
  }

  @Override
  default int getDefaultTransactionIsolation() {
    return Connection.TRANSACTION_REPEATABLE_READ;
  }

  @Override
  default boolean supportsTransactionIsolationLevel(int level) {
    return level == Connection.TRANSACTION_REPEATABLE_READ
        || level == Connection.TRANSACTION_SERIALIZABLE;
  }

  @Override
  default boolean supportsResultSetType(int type) {
    return type == ResultSet.TYPE_FORWARD_ONLY;
  }

  @Override
  default boolean supportsResultSetConcurrency(int type, int concurrency) {
    return supportsResultSetType(type) && concurrency == ResultSet.CONCUR_READ_ONLY;
  }

  @Override
  default boolean supportsResultSetHoldability(int holdability) {
    return holdability == getResultSetHoldability();
  }

  @Override
  default int getResultSetHoldability() {
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  default int getDatabaseMajorVersion() {
    return Product.MAJOR;
  }

  @Override
  default int getDatabaseMinorVersion() {
    return Product.MINOR;
  }

  @Override
  default int getJDBCMajorVersion() {
    return 4;
  }

  @Override
  default int getJDBCMinorVersion() {
    return 2;
  }

  @Override
  default int getSQLStateType() {
    return sqlStateSQL;
  }

  @Override
  default RowIdLifetime getRowIdLifetime() {
    return RowIdLifetime.ROWID_UNSUPPORTED;
  }

  @Override
  default int getMaxBinaryLiteralLength() {
    return NO_LIMIT;
  }

  @Override
  default int getMaxCharLiteralLength() {
    return NO_LIMIT;
  }

  @Override
  default int getMaxColumnNameLength() {
    return NO_LIMIT;
  }

  @Override
  default int getMaxColumnsInGroupBy() {
    return NO_LIMIT;
  }

  @Override
  default int getMaxColumnsInIndex() {
    return NO_LIMIT;
  }

  @Override
  default int getMaxColumnsInOrderBy() {
    return NO_LIMIT;
  }

  @Override
  default int getMaxColumnsInSelect() {
    return NO_LIMIT;
  }

  @Override
  default int getMaxColumnsInTable() {
    return Tables.MAX_COLUMNS;
  }

  @Override
  default int getMaxConnections() {
    return NO_LIMIT;
  }

  @Override
  default int getMaxCursorNameLength() {
    return NO_LIMIT;
  }

  @Override
  default int getMaxIndexLength() {
    return NO_LIMIT;
  }

  @Override
  default int getMaxSchemaNameLength() {
    return NO_LIMIT;
  }

  @Override
  default int getMaxProcedureNameLength() {
    return NO_LIMIT;
  }

  @Override
  default int getMaxCatalogNameLength() {
    return NO_LIMIT;
  }

  @Override
  default int getMaxRowSize() {
    return NO_LIMIT;
  }

  @Override
  default int getMaxStatementLength() {
    return NO_LIMIT;
  }

  @Override
  default int getMaxStatements() {
    return NO_LIMIT;
  }

  @Override
  default int getMaxTableNameLength() {
    return NO_LIMIT;
  }

  @Override
  default int getMaxTablesInSelect() {
    return NO_LIMIT;
  }

  @Override
  default int getMaxUserNameLength() {
    return NO_LIMIT;
  }
}
