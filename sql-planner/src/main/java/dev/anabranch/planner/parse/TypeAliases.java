package dev.anabranch.planner.parse;

import dev.anabranch.storage.type.Names;
import java.util.Map;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlTypeNameSpec;
import org.apache.calcite.sql.SqlUserDefinedTypeNameSpec;
import org.apache.calcite.sql.type.SqlTypeName;

/** The names that PostgreSQL, Spark and Iceberg have for the standard types. */
final class TypeAliases {
  private static final Map<String, SqlTypeName> ALIASES =
      Map.ofEntries(
          Map.entry("text", SqlTypeName.VARCHAR),
          Map.entry("string", SqlTypeName.VARCHAR),
          Map.entry("clob", SqlTypeName.VARCHAR),
          Map.entry("bytea", SqlTypeName.VARBINARY),
          Map.entry("blob", SqlTypeName.VARBINARY),
          Map.entry("bool", SqlTypeName.BOOLEAN),
          Map.entry("int2", SqlTypeName.INTEGER),
          Map.entry("int4", SqlTypeName.INTEGER),
          Map.entry("int8", SqlTypeName.BIGINT),
          Map.entry("long", SqlTypeName.BIGINT),
          Map.entry("float4", SqlTypeName.REAL),
          Map.entry("float8", SqlTypeName.DOUBLE),
          Map.entry("datetime", SqlTypeName.TIMESTAMP),
          Map.entry("timestamptz", SqlTypeName.TIMESTAMP_TZ));

  private TypeAliases() {}

  static SqlTypeNameSpec resolve(SqlTypeNameSpec type) {
    SqlTypeName standard =
        type instanceof SqlUserDefinedTypeNameSpec
            ? ALIASES.get(Names.fold(String.join(".", type.getTypeName().names)))
            : null;
    return standard == null ? type : new SqlBasicTypeNameSpec(standard, type.getParserPos());
  }
}
