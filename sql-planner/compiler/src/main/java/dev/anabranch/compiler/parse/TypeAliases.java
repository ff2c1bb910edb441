package dev.anabranch.compiler.parse;

import dev.anabranch.compiler.parse.query.SizedTypeName;
import dev.anabranch.storage.type.Names;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlTypeNameSpec;
import org.apache.calcite.sql.SqlUserDefinedTypeNameSpec;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;

/** The names that PostgreSQL, Spark and Iceberg have for the standard types. */
final class TypeAliases {
  private static final Map<String, SqlTypeName> ALIASES =
      Map.ofEntries(
          Map.entry("text", SqlTypeName.VARCHAR),
          Map.entry("string", SqlTypeName.VARCHAR),
          Map.entry("regclass", SqlTypeName.VARCHAR),
          Map.entry("clob", SqlTypeName.VARCHAR),
          Map.entry("bytea", SqlTypeName.VARBINARY),
          Map.entry("blob", SqlTypeName.VARBINARY),
          Map.entry("bool", SqlTypeName.BOOLEAN),
          Map.entry("int2", SqlTypeName.SMALLINT),
          Map.entry("name", SqlTypeName.VARCHAR),
          Map.entry("varchar", SqlTypeName.VARCHAR),
          Map.entry("nvarchar", SqlTypeName.VARCHAR),
          Map.entry("int4", SqlTypeName.INTEGER),
          Map.entry("int8", SqlTypeName.BIGINT),
          Map.entry("long", SqlTypeName.BIGINT),
          Map.entry("numeric", SqlTypeName.DECIMAL),
          Map.entry("float4", SqlTypeName.REAL),
          Map.entry("float8", SqlTypeName.DOUBLE),
          Map.entry("datetime", SqlTypeName.TIMESTAMP),
          Map.entry("timetz", SqlTypeName.TIME_TZ),
          Map.entry("timestamptz", SqlTypeName.TIMESTAMP_TZ));

  private static final Set<String> LITERAL_TYPES =
      Set.of(
          "json",
          "jsonb",
          "text",
          "varchar",
          "boolean",
          "bool",
          "smallint",
          "int",
          "integer",
          "bigint",
          "numeric",
          "real",
          "double",
          "float",
          "bytea",
          "int2",
          "int4",
          "int8",
          "float4",
          "float8",
          "timetz",
          "bit",
          "varbit",
          "inet",
          "cidr");

  private TypeAliases() {}

  /**
   * {@code modifiers} are the numbers in parentheses after a name that the grammar does not know.
   */
  static SqlTypeNameSpec resolve(SqlTypeNameSpec type, boolean varying, List<Integer> modifiers) {
    String name = Names.fold(String.join(".", type.getTypeName().names)).replace("pg_catalog.", "");
    SqlTypeName standard = type instanceof SqlUserDefinedTypeNameSpec ? ALIASES.get(name) : null;
    if (name.equals("bpchar") && !modifiers.isEmpty()) {
      standard = SqlTypeName.CHAR;
    } else if (name.equals("bit") || name.equals("varbit")) {
      // A dump writes "bit" in quotes for a string of any length.
      boolean anyLength = modifiers.isEmpty() && type.getTypeName().isComponentQuoted(0);
      return new SizedTypeName(
          varying || anyLength ? "varbit" : name,
          modifiers.isEmpty() ? -1 : modifiers.get(0),
          type.getParserPos());
    }
    return standard == null
        ? type
        : new SqlBasicTypeNameSpec(
            standard,
            modifiers.isEmpty() ? -1 : modifiers.get(0),
            modifiers.size() < 2 ? Integer.MIN_VALUE : modifiers.get(1),
            type.getParserPos());
  }

  /** Whether a string after this name makes a literal, as in {@code JSON '[]'}, and not a label. */
  static boolean startsLiteral(SqlIdentifier name) {
    return name.isSimple()
        && !name.isComponentQuoted(0)
        && LITERAL_TYPES.contains(Names.fold(name.getSimple()));
  }

  /** The type of such a literal, which has its own length. */
  static SqlDataTypeSpec named(SqlIdentifier name) {
    SqlParserPos position = name.getParserPosition();
    return new SqlDataTypeSpec(
        resolve(new SqlUserDefinedTypeNameSpec(name, position), true, List.of()), position);
  }
}
