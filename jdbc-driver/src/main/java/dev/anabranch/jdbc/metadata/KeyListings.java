package dev.anabranch.jdbc.metadata;

import dev.anabranch.database.system.CatalogFacts;
import dev.anabranch.database.system.CatalogFacts.Rule;
import dev.anabranch.database.system.ColumnFacts;
import dev.anabranch.database.system.SystemTables;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.KeyRules;
import dev.anabranch.storage.type.Field;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Primary keys, foreign keys and indexes. */
abstract class KeyListings extends TableListings {
  /** Takes one column of a constraint, counted from 0. */
  interface ColumnVisitor {
    void visit(SystemTables catalog, Rule rule, int column);
  }

  private void forEachColumn(
      @Nullable String catalog,
      TableFilter tables,
      Predicate<Constraint> wanted,
      ColumnVisitor visitor)
      throws SQLException {
    catalogs()
        .inspect(
            catalog,
            found ->
                tables
                    .relations(found)
                    .flatMap(relation -> found.facts().rulesOf(relation, wanted))
                    .forEach(
                        rule -> {
                          for (int column = 0; column < rule.columns().size(); column++) {
                            visitor.visit(found, rule, column);
                          }
                        }));
  }

  @Override
  public ResultSet getPrimaryKeys(@Nullable String catalog, @Nullable String schema, String name)
      throws SQLException {
    MetadataRows listing =
        new MetadataRows("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME KEY_SEQ:int PK_NAME");
    forEachColumn(
        catalog,
        TableFilter.exactly(schema, name),
        Constraint.PrimaryKey.class::isInstance,
        (found, key, column) ->
            listing
                .add()
                .table("TABLE", QualifiedTable.of(found, key.table()))
                .set("COLUMN_NAME", key.columns().get(column))
                .set("KEY_SEQ", column + 1)
                .set("PK_NAME", key.constraint().name()));
    return listing.result("TABLE_SCHEM", "TABLE_NAME", "COLUMN_NAME");
  }

  /** The primary key. */
  @Override
  public ResultSet getBestRowIdentifier(
      @Nullable String catalog, @Nullable String schema, String name, int scope, boolean nullable)
      throws SQLException {
    MetadataRows listing = rowIdentifiers();
    forEachColumn(
        catalog,
        TableFilter.exactly(schema, name),
        Constraint.PrimaryKey.class::isInstance,
        (found, key, column) -> {
          for (ColumnFacts facts : found.facts().columnsOf(key.table())) {
            if (facts.name().equals(key.columns().get(column))) {
              describe(listing.add(), new Field(facts.name(), facts.type()))
                  .set("SCOPE", bestRowSession)
                  .set("PSEUDO_COLUMN", bestRowNotPseudo);
            }
          }
        });
    return listing.result();
  }

  @Override
  public ResultSet getIndexInfo(
      @Nullable String catalog,
      @Nullable String schema,
      String name,
      boolean unique,
      boolean approximate)
      throws SQLException {
    MetadataRows listing =
        new MetadataRows(
            """
        TABLE_CAT TABLE_SCHEM TABLE_NAME NON_UNIQUE:boolean INDEX_QUALIFIER INDEX_NAME TYPE:int
        ORDINAL_POSITION:int COLUMN_NAME ASC_OR_DESC CARDINALITY:long PAGES:long FILTER_CONDITION""");
    forEachColumn(
        catalog,
        TableFilter.exactly(schema, name),
        unique ? CatalogFacts::isUniqueIndex : CatalogFacts::isIndex,
        (found, index, column) ->
            listing
                .add()
                .table("TABLE", QualifiedTable.of(found, index.table()))
                .set("NON_UNIQUE", !CatalogFacts.isUniqueIndex(index.constraint()))
                .set("INDEX_NAME", index.constraint().name())
                .set("TYPE", (int) tableIndexOther)
                .set("ORDINAL_POSITION", column + 1)
                .set("COLUMN_NAME", index.columns().get(column)));
    return listing.result(
        "TABLE_SCHEM", "TABLE_NAME", "NON_UNIQUE", "INDEX_NAME", "ORDINAL_POSITION");
  }

  @Override
  public ResultSet getImportedKeys(@Nullable String catalog, @Nullable String schema, String table)
      throws SQLException {
    return foreignKeys(catalog, TableFilter.exactly(null, null), TableFilter.exactly(schema, table))
        .result("PKTABLE_SCHEM", "PKTABLE_NAME", "KEY_SEQ");
  }

  @Override
  public ResultSet getExportedKeys(@Nullable String catalog, @Nullable String schema, String table)
      throws SQLException {
    return getCrossReference(catalog, schema, table, catalog, null, null);
  }

  @Override
  public ResultSet getCrossReference(
      @Nullable String parentCatalog,
      @Nullable String parentSchema,
      String parentTable,
      @Nullable String foreignCatalog,
      @Nullable String foreignSchema,
      @Nullable String foreignTable)
      throws SQLException {
    List<String> names = new ArrayList<>();
    catalogs().inspect(parentCatalog, found -> names.add(found.catalog()));
    catalogs().inspect(foreignCatalog, found -> names.add(found.catalog()));
    // A foreign key never crosses catalogs or refs.
    if (names.size() < 2 || !names.get(0).equals(names.get(1))) {
      return foreignKeyListing().result();
    }
    return foreignKeys(
            foreignCatalog,
            TableFilter.exactly(parentSchema, parentTable),
            TableFilter.exactly(foreignSchema, foreignTable))
        .result("FKTABLE_SCHEM", "FKTABLE_NAME", "KEY_SEQ");
  }

  private static MetadataRows foreignKeyListing() {
    return new MetadataRows(
        """
        PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME
        FKCOLUMN_NAME KEY_SEQ:int UPDATE_RULE:int DELETE_RULE:int FK_NAME PK_NAME DEFERRABILITY:int""");
  }

  private MetadataRows foreignKeys(
      @Nullable String catalog, TableFilter parents, TableFilter children) throws SQLException {
    MetadataRows listing = foreignKeyListing();
    forEachColumn(
        catalog,
        children,
        constraint ->
            constraint instanceof Constraint.ForeignKey key
                && parents.holds(key.referencedSchema(), key.referencedTable()),
        (found, rule, column) -> {
          Constraint.ForeignKey key = (Constraint.ForeignKey) rule.constraint();
          listing
              .add()
              .table(
                  "PKTABLE",
                  new QualifiedTable(
                      found.catalog(), key.referencedSchema(), key.referencedTable()))
              .table("FKTABLE", QualifiedTable.of(found, rule.table()))
              .set("PKCOLUMN_NAME", key.referencedColumns().get(column))
              .set("FKCOLUMN_NAME", rule.columns().get(column))
              .set("KEY_SEQ", column + 1)
              .set("UPDATE_RULE", numberOf(key.rules().onUpdate()))
              .set("DELETE_RULE", numberOf(key.rules().onDelete()))
              .set("FK_NAME", key.name())
              .set(
                  "PK_NAME",
                  found.facts().target(key).map(target -> target.constraint().name()).orElse(null))
              .set("DEFERRABILITY", numberOf(key.rules().timing()));
        });
    return listing;
  }

  private static int numberOf(KeyRules.Action action) {
    return switch (action) {
      case NO_ACTION -> importedKeyNoAction;
      case RESTRICT -> importedKeyRestrict;
      case CASCADE -> importedKeyCascade;
      case SET_NULL -> importedKeySetNull;
      case SET_DEFAULT -> importedKeySetDefault;
    };
  }

  private static int numberOf(KeyRules.Timing timing) {
    return switch (timing) {
      case NOT_DEFERRABLE -> importedKeyNotDeferrable;
      case INITIALLY_IMMEDIATE -> importedKeyInitiallyImmediate;
      case INITIALLY_DEFERRED -> importedKeyInitiallyDeferred;
    };
  }
}
