package dev.anabranch.jdbc.hibernate;

import org.hibernate.type.SqlTypes;
import org.hibernate.type.descriptor.jdbc.BlobJdbcType;
import org.hibernate.type.descriptor.jdbc.ClobJdbcType;
import org.hibernate.type.descriptor.jdbc.VarcharJdbcType;
import org.hibernate.type.descriptor.jdbc.spi.JdbcTypeRegistry;
import org.hibernate.type.spi.TypeConfiguration;

/** Where Anabranch keeps what PostgreSQL has a type of its own for. */
final class ColumnTypes {
  private ColumnTypes() {}

  static void register(TypeConfiguration types) {
    JdbcTypeRegistry registry = types.getJdbcTypeRegistry();
    registry.addDescriptor(SqlTypes.BLOB, BlobJdbcType.MATERIALIZED);
    registry.addDescriptor(SqlTypes.CLOB, ClobJdbcType.MATERIALIZED);
    registry.addDescriptor(SqlTypes.NAMED_ENUM, VarcharJdbcType.INSTANCE);
  }

  /** The code that the driver reports for a column that was created for this one. */
  static int storedAs(int code) {
    return switch (code) {
      case SqlTypes.CHAR,
          SqlTypes.NCHAR,
          SqlTypes.CLOB,
          SqlTypes.NCLOB,
          SqlTypes.MATERIALIZED_CLOB,
          SqlTypes.MATERIALIZED_NCLOB,
          SqlTypes.JSON,
          SqlTypes.JSON_ARRAY ->
          SqlTypes.VARCHAR;
      case SqlTypes.BINARY, SqlTypes.BLOB, SqlTypes.MATERIALIZED_BLOB -> SqlTypes.VARBINARY;
      case SqlTypes.TIME_WITH_TIMEZONE, SqlTypes.TIME_UTC -> SqlTypes.TIME;
      default -> code;
    };
  }
}
