package dev.anabranch.ingest.database;

import dev.anabranch.storage.type.DataType;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** PostgreSQL. A value that its driver has no class for, such as {@code NaN}, is read as text. */
final class PostgresDialect extends Dialect {
  private static final Map<String, DataType> ELEMENTS =
      Map.ofEntries(
          Map.entry("_bool", DataType.BOOLEAN),
          Map.entry("_int2", DataType.INT),
          Map.entry("_int4", DataType.INT),
          Map.entry("_int8", DataType.BIGINT),
          Map.entry("_float4", DataType.REAL),
          Map.entry("_float8", DataType.DOUBLE),
          Map.entry("_uuid", DataType.UUID),
          Map.entry("_date", DataType.DATE),
          Map.entry("_timestamp", DataType.TIMESTAMP),
          Map.entry("_timestamptz", DataType.TIMESTAMPTZ));

  @Override
  void begin(Connection connection) throws SQLException {
    connection.setReadOnly(true);
    connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    super.begin(connection);
  }

  @Override
  Set<String> partitions(Connection connection, String schema) throws SQLException {
    Set<String> names = new HashSet<>();
    try (PreparedStatement query =
        connection.prepareStatement(
            "SELECT relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace"
                + " WHERE relispartition AND nspname = ?")) {
      query.setString(1, schema);
      try (ResultSet found = query.executeQuery()) {
        while (found.next()) {
          names.add(found.getString(1));
        }
      }
    }
    return names;
  }

  @Override
  SourceColumn column(Described column) {
    if (column.jdbcType() == Types.ARRAY) {
      return column.asText(
          DataType.list(ELEMENTS.getOrDefault(column.typeName(), DataType.VARCHAR)));
    }
    return switch (column.typeName()) {
      case "bit", "timetz" -> column.asText(DataType.VARCHAR);
      case "json", "jsonb" -> column.asText(DataType.JSON);
      case "time" -> column.asText(DataType.TIME);
      case "money" ->
          column.as(
              DataType.decimal(19, 2), column.quoted() + "::numeric", ResultSet::getBigDecimal);
      case "numeric" -> decimal(column, finite(ResultSet::getBigDecimal));
      case "date" -> column.as(DataType.DATE, finite(object(LocalDate.class)));
      case "timestamp" -> column.as(DataType.TIMESTAMP, finite(object(LocalDateTime.class)));
      case "timestamptz" -> column.as(DataType.TIMESTAMPTZ, finite(Dialect::instant));
      default -> super.column(column);
    };
  }

  private static SourceColumn.Getter finite(SourceColumn.Getter getter) {
    return (row, column) -> {
      String text = row.getString(column);
      return text == null || text.endsWith("nfinity") || text.equals("NaN")
          ? text
          : getter.get(row, column);
    };
  }
}
