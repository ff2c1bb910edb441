package dev.anabranch.planner.system;

import dev.anabranch.planner.result.ResultColumn;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.metadata.CheckEntry;
import dev.anabranch.storage.metadata.RelationEntry;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.ViewEntry;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The system tables of schemas, tables, views, columns and checks. */
final class ObjectTables {
  private static final int TIME_DIGITS = 6;

  private final Tables tables;
  private final CatalogState state;
  private final String catalog;
  private final Function<ViewEntry, List<ResultColumn>> viewColumns;

  ObjectTables(
      Tables tables,
      CatalogState state,
      String catalog,
      Function<ViewEntry, List<ResultColumn>> viewColumns) {
    this.tables = tables;
    this.state = state;
    this.catalog = catalog;
    this.viewColumns = viewColumns;
  }

  RowSource schemata() {
    return new Listing<SchemaEntry>("information_schema.schemata")
        .text("catalog_name", schema -> catalog)
        .text("schema_name", SchemaEntry::name)
        .of(state.entries(SchemaEntry.class));
  }

  RowSource tables() {
    return this.<RelationEntry>ofRelations("tables", relation -> relation)
        .text("table_type", relation -> relation instanceof TableEntry ? "BASE TABLE" : "VIEW")
        .of(state.entries(RelationEntry.class));
  }

  RowSource views() {
    return this.<ViewEntry>ofRelations("views", view -> view)
        .text("view_definition", ViewEntry::sql)
        .of(state.entries(ViewEntry.class));
  }

  RowSource columns() {
    return ofRelations("columns", ColumnFacts::relation)
        .text("column_name", ColumnFacts::name)
        .column("ordinal_position", DataType.INT, ColumnFacts::position)
        .text("column_default", ColumnFacts::defaultSql)
        .yesNo("is_nullable", ColumnFacts::nullable)
        .text("data_type", column -> column.type().toString().replaceFirst("[(<].*", ""))
        .text("column_type", ColumnFacts::type)
        .column("character_maximum_length", DataType.INT, column -> length(column.type()))
        .column("numeric_precision", DataType.INT, column -> precision(column.type()))
        .column("numeric_precision_radix", DataType.INT, column -> radix(column.type()))
        .column("numeric_scale", DataType.INT, column -> scale(column.type()))
        .column("datetime_precision", DataType.INT, column -> fractionDigits(column.type()))
        .yesNo("is_identity", column -> column.identity() != null)
        .text("column_comment", ColumnFacts::comment)
        .of(
            state.entries(RelationEntry.class).stream()
                .flatMap(relation -> columnsOf(relation).stream())
                .toList());
  }

  RowSource checks() {
    return new Listing<CheckEntry>("sys.checks")
        .text("name", CheckEntry::name)
        .text("query", CheckEntry::sql)
        .of(state.entries(CheckEntry.class));
  }

  private <T> Listing<T> ofRelations(String table, Function<T, RelationEntry> relation) {
    return new Listing<T>("information_schema." + table)
        .text("table_catalog", item -> catalog)
        .text("table_schema", item -> relation.apply(item).schema())
        .text("table_name", item -> relation.apply(item).name());
  }

  /** A view that no longer fits its tables has no columns, and must not hide the others'. */
  private List<ColumnFacts> columnsOf(RelationEntry relation) {
    if (relation instanceof TableEntry table) {
      return ColumnFacts.ofTable(tables.load(table));
    }
    ViewEntry view = (ViewEntry) relation;
    try {
      return ColumnFacts.ofView(view, viewColumns.apply(view));
    } catch (AnabranchException e) {
      if (e.state() == SqlState.CANCELLED) {
        throw e;
      }
      return List.of();
    }
  }

  private static @Nullable Integer length(DataType type) {
    return type.layout() == TypeKind.Layout.BYTES && type.precision() > 0 ? type.precision() : null;
  }

  private static @Nullable Integer precision(DataType type) {
    return switch (type.kind()) {
      case INT -> 32;
      case BIGINT -> 64;
      case REAL -> 24;
      case DOUBLE -> 53;
      case DECIMAL -> type.precision();
      default -> null;
    };
  }

  private static @Nullable Integer radix(DataType type) {
    if (!type.kind().isNumeric()) {
      return null;
    }
    return type.kind() == TypeKind.DECIMAL ? 10 : 2;
  }

  private static @Nullable Integer scale(DataType type) {
    return type.kind().isInteger() || type.kind() == TypeKind.DECIMAL ? type.scale() : null;
  }

  private static @Nullable Integer fractionDigits(DataType type) {
    return switch (type.kind()) {
      case DATE -> 0;
      case TIME, TIMESTAMP, TIMESTAMPTZ -> TIME_DIGITS;
      default -> null;
    };
  }
}
