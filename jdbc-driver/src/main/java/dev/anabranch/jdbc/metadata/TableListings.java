package dev.anabranch.jdbc.metadata;

import dev.anabranch.database.system.ColumnFacts;
import dev.anabranch.database.system.SystemTables;
import dev.anabranch.jdbc.value.JdbcType;
import dev.anabranch.storage.metadata.RelationEntry;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.TypeFamily;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Catalogs, schemas, tables and columns. */
abstract class TableListings extends LanguageListings {
  private static final String SYSTEM_TABLE = "SYSTEM TABLE";

  abstract Catalogs catalogs();

  @Override
  public ResultSet getCatalogs() throws SQLException {
    MetadataRows listing = new MetadataRows("TABLE_CAT");
    catalogs().names().forEach(name -> listing.add().set("TABLE_CAT", name));
    return listing.result("TABLE_CAT");
  }

  @Override
  public ResultSet getSchemas() throws SQLException {
    return getSchemas(null, null);
  }

  @Override
  public ResultSet getSchemas(@Nullable String catalog, @Nullable String pattern)
      throws SQLException {
    MetadataRows listing = new MetadataRows("TABLE_SCHEM TABLE_CATALOG");
    catalogs()
        .inspect(
            catalog,
            found ->
                Stream.concat(
                        found.facts().schemas().stream().map(SchemaEntry::name),
                        Stream.of(SystemTables.INFORMATION_SCHEMA, SystemTables.SYS))
                    .filter(NameFilter.like(pattern)::matches)
                    .forEach(
                        name ->
                            listing
                                .add()
                                .set("TABLE_SCHEM", name)
                                .set("TABLE_CATALOG", found.catalog())));
    return listing.result("TABLE_SCHEM");
  }

  @Override
  public ResultSet getTableTypes() throws SQLException {
    MetadataRows listing = new MetadataRows("TABLE_TYPE");
    List.of(SYSTEM_TABLE, "TABLE", "VIEW").forEach(type -> listing.add().set("TABLE_TYPE", type));
    return listing.result();
  }

  @Override
  public ResultSet getTables(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String name,
      String @Nullable [] types)
      throws SQLException {
    MetadataRows listing =
        new MetadataRows(
            """
        TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME
        SELF_REFERENCING_COL_NAME REF_GENERATION""");
    TableFilter selection = TableFilter.like(schema, name);
    Predicate<String> wanted =
        type -> types == null || Arrays.stream(types).anyMatch(type::equalsIgnoreCase);
    catalogs()
        .inspect(
            catalog,
            found -> {
              for (RelationEntry relation : selection.relations(found).toList()) {
                String type = relation instanceof TableEntry ? "TABLE" : "VIEW";
                if (wanted.test(type)) {
                  listing
                      .add()
                      .table("TABLE", QualifiedTable.of(found, relation))
                      .set("TABLE_TYPE", type)
                      .set("REMARKS", found.facts().commentOn(relation));
                }
              }
              selection
                  .systemTables(found, types != null)
                  .filter(table -> wanted.test(SYSTEM_TABLE))
                  .forEach(
                      table -> listing.add().table("TABLE", table).set("TABLE_TYPE", SYSTEM_TABLE));
            });
    return listing.result("TABLE_TYPE", "TABLE_SCHEM", "TABLE_NAME");
  }

  @Override
  public ResultSet getColumns(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String name,
      @Nullable String column)
      throws SQLException {
    MetadataRows listing =
        new MetadataRows(
            """
        TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:int TYPE_NAME COLUMN_SIZE:int
        BUFFER_LENGTH:int DECIMAL_DIGITS:int NUM_PREC_RADIX:int NULLABLE:int REMARKS COLUMN_DEF
        SQL_DATA_TYPE:int SQL_DATETIME_SUB:int CHAR_OCTET_LENGTH:int ORDINAL_POSITION:int
        IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE SOURCE_DATA_TYPE:int IS_AUTOINCREMENT
        IS_GENERATEDCOLUMN""");
    TableFilter selection = TableFilter.like(schema, name);
    NameFilter wanted = NameFilter.like(column);
    catalogs()
        .inspect(
            catalog,
            found -> {
              selection
                  .relations(found)
                  .flatMap(relation -> found.facts().columnsOf(relation).stream())
                  .filter(facts -> wanted.matches(facts.name()))
                  .forEach(
                      facts ->
                          addColumn(listing, QualifiedTable.of(found, facts.relation()), facts));
              for (QualifiedTable table : selection.systemTables(found, false).toList()) {
                List<Field> fields = found.open(table.schema(), table.name()).fields();
                for (int i = 0; i < fields.size(); i++) {
                  if (wanted.matches(fields.get(i).name())) {
                    addColumn(listing, table, i + 1, fields.get(i), true);
                  }
                }
              }
            });
    return listing.result("TABLE_SCHEM", "TABLE_NAME", "ORDINAL_POSITION");
  }

  private static void addColumn(MetadataRows listing, QualifiedTable table, ColumnFacts column) {
    Field field = new Field(column.name(), column.type());
    addColumn(listing, table, column.position(), field, column.nullable())
        .set("REMARKS", column.comment())
        .set("COLUMN_DEF", column.defaultSql())
        .set("IS_AUTOINCREMENT", column.identity() == null ? "NO" : "YES")
        .set("IS_GENERATEDCOLUMN", column.expression() == null ? "NO" : "YES");
  }

  private static MetadataRows.Row addColumn(
      MetadataRows listing, QualifiedTable table, int position, Field field, boolean nullable) {
    JdbcType type = JdbcType.of(field.type());
    return describe(listing.add(), field)
        .table("TABLE", table)
        .set("NUM_PREC_RADIX", type.isSigned() ? 10 : null)
        .set("NULLABLE", nullable ? columnNullable : columnNoNulls)
        .set(
            "CHAR_OCTET_LENGTH",
            type.code() == Types.VARCHAR
                ? (int) Math.min(Integer.MAX_VALUE, 4L * type.precision())
                : null)
        .set("ORDINAL_POSITION", position)
        .set("IS_NULLABLE", nullable ? "YES" : "NO")
        .set("IS_AUTOINCREMENT", "NO")
        .set("IS_GENERATEDCOLUMN", "NO");
  }

  /** Sets the column's name and the facts of its type. */
  static MetadataRows.Row describe(MetadataRows.Row row, Field column) {
    JdbcType type = JdbcType.of(column.type());
    return row.set("COLUMN_NAME", column.name())
        .set("DATA_TYPE", type.code())
        .set("TYPE_NAME", type.name())
        .set("COLUMN_SIZE", type.precision() == 0 ? null : type.precision())
        .set("DECIMAL_DIGITS", hasScale(column.type()) ? type.scale() : null);
  }

  private static boolean hasScale(DataType type) {
    return type.kind().isExact() || type.kind().family() == TypeFamily.DATETIME;
  }
}
