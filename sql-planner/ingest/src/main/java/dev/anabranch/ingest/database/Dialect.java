package dev.anabranch.ingest.database;

import dev.anabranch.storage.type.DataType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How to read a source database through standard JDBC. Subclasses handle one database's quirks. */
class Dialect {
  private static final int FETCHED_ROWS = 4096;
  private static final int UNBOUNDED_SCALE = 18;

  /** A column as the driver describes it. {@code typeName} is in lower case. */
  record Described(
      String name, String quoted, int jdbcType, String typeName, int precision, int scale) {
    SourceColumn as(DataType type, SourceColumn.Getter getter) {
      return as(type, quoted, getter);
    }

    SourceColumn as(DataType type, String expression, SourceColumn.Getter getter) {
      return new SourceColumn(name, type, expression, getter, false);
    }

    SourceColumn asText(DataType type) {
      return as(type, ResultSet::getString);
    }
  }

  static Dialect of(String url) {
    if (url.startsWith("jdbc:postgresql:")) {
      return new PostgresDialect();
    }
    return url.startsWith("jdbc:mysql:") ? new MysqlDialect() : new Dialect();
  }

  /** Connection properties that override the user's. */
  Map<String, String> properties() {
    return Map.of();
  }

  /**
   * Sets up a new connection so that all its queries read one snapshot, if the database supports
   * that.
   */
  void begin(Connection connection) throws SQLException {
    if (connection.getMetaData().supportsTransactions()) {
      connection.setAutoCommit(false);
    }
  }

  /** Keeps the driver from holding all of a result in memory. */
  void stream(Statement statement) throws SQLException {
    statement.setFetchSize(FETCHED_ROWS);
  }

  /** The tables of a schema that are partitions of another table, and so would be loaded twice. */
  Set<String> partitions(Connection connection, String schema) throws SQLException {
    return Set.of();
  }

  /** Converts a cursor value to a class that the driver accepts as a parameter. */
  Object parameter(Object value) {
    return value instanceof Instant instant ? instant.atOffset(ZoneOffset.UTC) : value;
  }

  SourceColumn column(Described column) {
    boolean unsigned = column.typeName().contains("unsigned");
    return switch (column.jdbcType()) {
      case Types.BIT, Types.BOOLEAN -> column.as(DataType.BOOLEAN, ResultSet::getBoolean);
      case Types.TINYINT, Types.SMALLINT -> column.as(DataType.INT, ResultSet::getLong);
      case Types.INTEGER ->
          column.as(unsigned ? DataType.BIGINT : DataType.INT, ResultSet::getLong);
      case Types.BIGINT ->
          unsigned
              ? column.as(DataType.decimal(20, 0), ResultSet::getBigDecimal)
              : column.as(DataType.BIGINT, ResultSet::getLong);
      case Types.REAL -> column.as(DataType.REAL, ResultSet::getFloat);
      case Types.FLOAT, Types.DOUBLE -> column.as(DataType.DOUBLE, ResultSet::getDouble);
      case Types.NUMERIC, Types.DECIMAL -> decimal(column, ResultSet::getBigDecimal);
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
          column.typeName().equals("uuid")
              ? column.asText(DataType.UUID)
              : column.as(DataType.VARBINARY, ResultSet::getBytes);
      case Types.DATE -> column.as(DataType.DATE, object(LocalDate.class));
      case Types.TIME -> column.as(DataType.TIME, object(LocalTime.class));
      case Types.TIMESTAMP -> column.as(DataType.TIMESTAMP, object(LocalDateTime.class));
      case Types.TIMESTAMP_WITH_TIMEZONE -> column.as(DataType.TIMESTAMPTZ, Dialect::instant);
      default -> column.asText(column.typeName().equals("uuid") ? DataType.UUID : DataType.VARCHAR);
    };
  }

  static SourceColumn decimal(Described column, SourceColumn.Getter getter) {
    int most = DataType.MAX_DECIMAL_DIGITS;
    int precision = column.precision();
    int scale = column.scale();
    if (precision > 0 && precision <= most && scale >= 0 && scale <= precision) {
      return column.as(DataType.decimal(precision, scale), getter);
    }
    int places =
        precision > most && scale >= 0 ? Math.min(scale, UNBOUNDED_SCALE) : UNBOUNDED_SCALE;
    return new SourceColumn(
        column.name(), DataType.decimal(most, places), column.quoted(), getter, true);
  }

  static SourceColumn.Getter object(Class<?> type) {
    return (row, column) -> row.getObject(column, type);
  }

  static @Nullable Instant instant(ResultSet row, int column) throws SQLException {
    OffsetDateTime time = row.getObject(column, OffsetDateTime.class);
    return time == null ? null : time.toInstant();
  }
}
