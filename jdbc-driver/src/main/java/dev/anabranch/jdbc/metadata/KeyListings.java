package dev.anabranch.jdbc.metadata;

import dev.anabranch.jdbc.metadata.SystemQueries.Selection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Primary keys, foreign keys and indexes. */
interface KeyListings extends DatabaseMetaData {
  String KEY_COLUMNS =
      """
      SELECT k.* FROM $catalog.information_schema.key_column_usage k
      JOIN $catalog.information_schema.table_constraints t ON t.table_schema = k.table_schema
        AND t.table_name = k.table_name AND t.constraint_name = k.constraint_name
      WHERE t.constraint_type =
      """;

  SystemQueries system();

  @Override
  default ResultSet getPrimaryKeys(@Nullable String catalog, @Nullable String schema, String name)
      throws SQLException {
    Sheet sheet = new Sheet("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME KEY_SEQ:int PK_NAME");
    system()
        .forEach(
            Selection.exactly(catalog, schema, name),
            KEY_COLUMNS + "'PRIMARY KEY'",
            (table, row) ->
                sheet
                    .add()
                    .table("TABLE", table)
                    .set("COLUMN_NAME", row.getString("column_name"))
                    .set("KEY_SEQ", row.getInt("ordinal_position"))
                    .set("PK_NAME", row.getString("constraint_name")));
    return sheet.result("COLUMN_NAME");
  }

  @Override
  default ResultSet getIndexInfo(
      @Nullable String catalog,
      @Nullable String schema,
      String name,
      boolean unique,
      boolean approximate)
      throws SQLException {
    Sheet sheet =
        new Sheet(
            """
        TABLE_CAT TABLE_SCHEM TABLE_NAME NON_UNIQUE:boolean INDEX_QUALIFIER INDEX_NAME TYPE:int
        ORDINAL_POSITION:int COLUMN_NAME ASC_OR_DESC CARDINALITY:long PAGES:long FILTER_CONDITION""");
    system()
        .forEach(
            Selection.exactly(catalog, schema, name),
            "SELECT * FROM $catalog.sys.indexes" + (unique ? " WHERE is_unique" : ""),
            (table, row) ->
                sheet
                    .add()
                    .table("TABLE", table)
                    .set("NON_UNIQUE", !row.getBoolean("is_unique"))
                    .set("INDEX_NAME", row.getString("index_name"))
                    .set("TYPE", (int) tableIndexOther)
                    .set("ORDINAL_POSITION", row.getInt("ordinal_position"))
                    .set("COLUMN_NAME", row.getString("column_name")));
    return sheet.result("NON_UNIQUE", "INDEX_NAME", "ORDINAL_POSITION");
  }

  @Override
  default ResultSet getImportedKeys(@Nullable String catalog, @Nullable String schema, String table)
      throws SQLException {
    return foreignKeys(
            Selection.exactly(catalog, null, null), Selection.exactly(catalog, schema, table))
        .result("PKTABLE_SCHEM", "PKTABLE_NAME", "KEY_SEQ");
  }

  @Override
  default ResultSet getExportedKeys(@Nullable String catalog, @Nullable String schema, String table)
      throws SQLException {
    return getCrossReference(catalog, schema, table, catalog, null, null);
  }

  @Override
  default ResultSet getCrossReference(
      @Nullable String parentCatalog,
      @Nullable String parentSchema,
      String parentTable,
      @Nullable String foreignCatalog,
      @Nullable String foreignSchema,
      @Nullable String foreignTable)
      throws SQLException {
    return foreignKeys(
            Selection.exactly(parentCatalog, parentSchema, parentTable),
            Selection.exactly(foreignCatalog, foreignSchema, foreignTable))
        .result("FKTABLE_SCHEM", "FKTABLE_NAME", "KEY_SEQ");
  }

  private Sheet foreignKeys(Selection parents, Selection children) throws SQLException {
    Sheet sheet =
        new Sheet(
            """
        PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME
        FKCOLUMN_NAME KEY_SEQ:int UPDATE_RULE:int DELETE_RULE:int FK_NAME PK_NAME DEFERRABILITY:int""");
    Optional<String> parentCatalog = system().find(parents.catalog());
    system()
        .forEach(
            children,
            KEY_COLUMNS + "'FOREIGN KEY'",
            (child, row) -> {
              TableName parent =
                  new TableName(
                      child.catalog(),
                      row.getString("referenced_table_schema"),
                      row.getString("referenced_table_name"));
              if (parentCatalog.equals(Optional.of(child.catalog())) && parents.holds(parent)) {
                sheet
                    .add()
                    .table("PKTABLE", parent)
                    .table("FKTABLE", child)
                    .set("PKCOLUMN_NAME", row.getString("referenced_column_name"))
                    .set("FKCOLUMN_NAME", row.getString("column_name"))
                    .set("KEY_SEQ", row.getInt("ordinal_position"))
                    .set("UPDATE_RULE", importedKeyNoAction)
                    .set("DELETE_RULE", importedKeyNoAction)
                    .set("FK_NAME", row.getString("constraint_name"))
                    .set("DEFERRABILITY", importedKeyNotDeferrable);
              }
            });
    return sheet;
  }
}
