package dev.anabranch.ingest.database;

import dev.anabranch.storage.text.JsonRecords;
import dev.anabranch.storage.type.DataType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** MySQL, read so that a query gives the very values that its binary log holds. */
final class MysqlDialect extends Dialect {
  @Override
  Map<String, String> properties() {
    // TINYINT(1) holds more than 0 and 1.
    return Map.of(
        "tinyInt1isBit", "false",
        "yearIsDateType", "false",
        "zeroDateTimeBehavior", "CONVERT_TO_NULL",
        "connectionTimeZone", "UTC");
  }

  @Override
  void begin(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET time_zone = '+00:00'");
    }
    connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    super.begin(connection);
  }

  @Override
  void stream(Statement statement) throws SQLException {
    statement.setFetchSize(Integer.MIN_VALUE);
  }

  @Override
  Object parameter(Object value) {
    return value instanceof Instant instant
        ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
        : value;
  }

  @Override
  SourceColumn column(Described column) {
    return switch (column.typeName().replace(" unsigned", "")) {
      case "mediumint", "year" -> column.as(DataType.INT, ResultSet::getLong);
      case "bit" ->
          column.precision() == 1
              ? column.as(DataType.BOOLEAN, ResultSet::getBoolean)
              : column.as(DataType.VARBINARY, ResultSet::getBytes);
      // As text, a FLOAT has only six digits.
      case "float" ->
          column.as(
              DataType.REAL, column.quoted() + " + 0e0", (row, i) -> (float) row.getDouble(i));
      // A TIME may be negative, or longer than a day.
      case "time" ->
          column.as(DataType.TIME, "CAST(" + column.quoted() + " AS CHAR)", ResultSet::getString);
      case "timestamp" -> column.as(DataType.TIMESTAMPTZ, MysqlDialect::utc);
      case "json" -> column.as(DataType.JSON, MysqlDialect::compactJson);
      default -> super.column(column);
    };
  }

  private static @Nullable Instant utc(ResultSet row, int column) throws SQLException {
    LocalDateTime time = row.getObject(column, LocalDateTime.class);
    return time == null ? null : time.toInstant(ZoneOffset.UTC);
  }

  private static @Nullable String compactJson(ResultSet row, int column) throws SQLException {
    String text = row.getString(column);
    return text == null ? null : JsonRecords.parse(text).toString();
  }
}
