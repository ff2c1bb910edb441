package dev.anabranch.jdbc.metadata;

import dev.anabranch.jdbc.metadata.SystemQueries.Selection;
import dev.anabranch.jdbc.value.JdbcType;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Catalogs, schemas, tables and columns. */
interface TableListings extends DatabaseMetaData {
  SystemQueries system();

  @Override
  default ResultSet getCatalogs() throws SQLException {
    Sheet sheet = new Sheet("TABLE_CAT");
    system().catalogs().forEach(catalog -> sheet.add().set("TABLE_CAT", catalog));
    return sheet.result("TABLE_CAT");
  }

  @Override
  default ResultSet getSchemas() throws SQLException {
    return getSchemas(null, null);
  }

  @Override
  default ResultSet getSchemas(@Nullable String catalog, @Nullable String pattern)
      throws SQLException {
    Sheet sheet = new Sheet("TABLE_SCHEM TABLE_CATALOG");
    Optional<String> found = system().find(catalog);
    if (found.isPresent()) {
      system().schemas(found.get()).stream()
          .filter(NameFilter.like(pattern)::matches)
          .forEach(
              schema -> sheet.add().set("TABLE_SCHEM", schema).set("TABLE_CATALOG", found.get()));
    }
    return sheet.result("TABLE_SCHEM");
  }

  @Override
  default ResultSet getTableTypes() throws SQLException {
    Sheet sheet = new Sheet("TABLE_TYPE");
    List.of("TABLE", "VIEW").forEach(type -> sheet.add().set("TABLE_TYPE", type));
    return sheet.result();
  }

  @Override
  default ResultSet getTables(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String name,
      String @Nullable [] types)
      throws SQLException {
    Sheet sheet =
        new Sheet(
            """
        TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME
        SELF_REFERENCING_COL_NAME REF_GENERATION""");
    system()
        .forEach(
            Selection.like(catalog, schema, name),
            "SELECT * FROM $catalog.information_schema.tables",
            (table, row) -> {
              String type = row.getString("table_type").replace("BASE ", "");
              if (types == null || Arrays.stream(types).anyMatch(type::equalsIgnoreCase)) {
                sheet.add().table("TABLE", table).set("TABLE_TYPE", type);
              }
            });
    return sheet.result("TABLE_TYPE", "TABLE_SCHEM", "TABLE_NAME");
  }

  @Override
  default ResultSet getColumns(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String name,
      @Nullable String column)
      throws SQLException {
    Sheet sheet =
        new Sheet(
            """
        TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:int TYPE_NAME COLUMN_SIZE:int
        BUFFER_LENGTH:int DECIMAL_DIGITS:int NUM_PREC_RADIX:int NULLABLE:int REMARKS COLUMN_DEF
        SQL_DATA_TYPE:int SQL_DATETIME_SUB:int CHAR_OCTET_LENGTH:int ORDINAL_POSITION:int
        IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE SOURCE_DATA_TYPE:int IS_AUTOINCREMENT
        IS_GENERATEDCOLUMN""");
    NameFilter wanted = NameFilter.like(column);
    system()
        .forEach(
            Selection.like(catalog, schema, name),
            "SELECT * FROM $catalog.information_schema.columns",
            (table, row) -> {
              if (wanted.matches(row.getString("column_name"))) {
                describeColumn(sheet.add().table("TABLE", table), row);
              }
            });
    return sheet.result("TABLE_SCHEM", "TABLE_NAME", "ORDINAL_POSITION");
  }

  private static void describeColumn(Sheet.Row out, ResultSet row) throws SQLException {
    JdbcType type = typeOf(row);
    out.set("COLUMN_NAME", row.getString("column_name"))
        .set("DATA_TYPE", type.code())
        .set("TYPE_NAME", type.precision() == 0 ? row.getString("column_type") : type.name())
        .set("COLUMN_SIZE", type.precision() == 0 ? null : type.precision())
        .set(
            "DECIMAL_DIGITS",
            row.getObject("numeric_scale") == null
                ? row.getObject("datetime_precision")
                : type.scale())
        .set("NUM_PREC_RADIX", type.isSigned() ? 10 : null)
        .set("NULLABLE", row.getBoolean("is_nullable") ? columnNullable : columnNoNulls)
        .set("REMARKS", row.getString("column_comment"))
        .set("COLUMN_DEF", row.getString("column_default"))
        .set(
            "CHAR_OCTET_LENGTH",
            type.code() == Types.VARCHAR
                ? (int) Math.min(Integer.MAX_VALUE, 4L * type.precision())
                : null)
        .set("ORDINAL_POSITION", row.getInt("ordinal_position"))
        .set("IS_NULLABLE", row.getString("is_nullable"))
        .set("IS_AUTOINCREMENT", row.getString("is_identity"))
        .set("IS_GENERATEDCOLUMN", "NO");
  }

  private static JdbcType typeOf(ResultSet row) throws SQLException {
    DataType family = JdbcType.named(row.getString("data_type"));
    int precision =
        row.getInt(
            family.kind() == TypeKind.DECIMAL ? "numeric_precision" : "character_maximum_length");
    return JdbcType.of(
        new DataType(family.kind(), precision, row.getInt("numeric_scale"), family.fields()));
  }

  /** The primary key. */
  @Override
  default ResultSet getBestRowIdentifier(
      @Nullable String catalog, @Nullable String schema, String name, int scope, boolean nullable)
      throws SQLException {
    Sheet sheet = AbsentListings.rowIdentifiers();
    system()
        .forEach(
            Selection.exactly(catalog, schema, name),
            """
        SELECT c.* FROM $catalog.information_schema.columns c
        JOIN ("""
                + KeyListings.KEY_COLUMNS
                + """
        'PRIMARY KEY') p ON p.table_schema = c.table_schema
          AND p.table_name = c.table_name AND p.column_name = c.column_name
        ORDER BY p.ordinal_position""",
            (table, row) -> {
              JdbcType type = typeOf(row);
              sheet
                  .add()
                  .set("SCOPE", bestRowSession)
                  .set("COLUMN_NAME", row.getString("column_name"))
                  .set("DATA_TYPE", type.code())
                  .set("TYPE_NAME", type.name())
                  .set("COLUMN_SIZE", type.precision())
                  .set("DECIMAL_DIGITS", type.scale())
                  .set("PSEUDO_COLUMN", bestRowNotPseudo);
            });
    return sheet.result();
  }
}
