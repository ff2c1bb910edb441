package dev.anabranch.database.system;

import dev.anabranch.compiler.validate.TypeNames;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.metadata.CheckEntry;
import dev.anabranch.storage.metadata.RelationEntry;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.metadata.Sequence;
import dev.anabranch.storage.metadata.SequenceEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.TypeEntry;
import dev.anabranch.storage.metadata.ViewEntry;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The system tables of schemas, tables, views, columns and checks. */
final class ObjectTables {

  private final CatalogFacts facts;
  private final CatalogState state;
  private final String catalog;

  ObjectTables(CatalogFacts facts, CatalogState state, String catalog) {
    this.facts = facts;
    this.state = state;
    this.catalog = catalog;
  }

  RowSource schemata() {
    return new Listing<SchemaEntry>("information_schema.schemata")
        .text("catalog_name", schema -> catalog)
        .text("schema_name", SchemaEntry::name)
        .of(facts.schemas());
  }

  RowSource tables() {
    return this.<RelationEntry>ofRelations("tables", relation -> relation)
        .text("table_type", relation -> relation instanceof TableEntry ? "BASE TABLE" : "VIEW")
        .yesNo("is_insertable_into", TableEntry.class::isInstance)
        .of(facts.relations());
  }

  RowSource views() {
    return this.<ViewEntry>ofRelations("views", view -> view)
        .text("view_definition", ViewEntry::displaySql)
        .text("check_option", view -> "NONE")
        .yesNo("is_updatable", view -> false)
        .of(state.entries(ViewEntry.class));
  }

  RowSource columns() {
    return ofRelations("columns", ColumnFacts::relation)
        .text("column_name", ColumnFacts::name)
        .column("ordinal_position", DataType.INT, ColumnFacts::position)
        .text("column_default", ColumnFacts::defaultSql)
        .yesNo("is_nullable", ColumnFacts::nullable)
        .text("data_type", column -> column.type().toString().replaceFirst("<.*|\\(.*?\\)", ""))
        .text("column_type", ColumnFacts::type)
        .column("character_maximum_length", DataType.INT, column -> length(column.type()))
        .column("numeric_precision", DataType.INT, column -> precision(column.type()))
        .column("numeric_precision_radix", DataType.INT, column -> radix(column.type()))
        .column("numeric_scale", DataType.INT, column -> scale(column.type()))
        .column("datetime_precision", DataType.INT, column -> fractionDigits(column.type()))
        .yesNo("is_identity", column -> column.identity() != null)
        .text("column_comment", ColumnFacts::comment)
        .text(
            "identity_generation",
            ofIdentity(identity -> identity.always() ? "ALWAYS" : "BY DEFAULT"))
        .text("identity_start", ofIdentity(Sequence::start))
        .text("identity_increment", ofIdentity(Sequence::step))
        .text("is_generated", column -> column.expression() == null ? "NEVER" : "ALWAYS")
        .text("generation_expression", ColumnFacts::expression)
        .of(
            facts.relations().stream()
                .flatMap(relation -> facts.columnsOf(relation).stream())
                .toList());
  }

  private static Function<ColumnFacts, @Nullable Object> ofIdentity(
      Function<Sequence, Object> part) {
    return column -> Optional.ofNullable(column.identity()).map(part).orElse(null);
  }

  RowSource sequences() {
    return new Listing<SequenceEntry>("information_schema.sequences")
        .text("sequence_catalog", entry -> catalog)
        .text("sequence_schema", SequenceEntry::schema)
        .text("sequence_name", SequenceEntry::name)
        .text(
            "data_type",
            entry ->
                entry.bits() == Long.SIZE
                    ? "BIGINT"
                    : entry.bits() == Integer.SIZE ? "INT" : "SMALLINT")
        .column("numeric_precision", DataType.INT, SequenceEntry::bits)
        .column("numeric_precision_radix", DataType.INT, entry -> 2)
        .column("numeric_scale", DataType.INT, entry -> 0)
        .text("start_value", entry -> entry.sequence().start())
        .text("minimum_value", entry -> entry.sequence().lowest())
        .text("maximum_value", entry -> entry.sequence().highest())
        .text("increment", entry -> entry.sequence().step())
        .yesNo("cycle_option", entry -> entry.sequence().cycle())
        .of(state.sequences());
  }

  RowSource domains() {
    Function<TypeEntry, DataType> base =
        domain -> TypeNames.storedAs(String.valueOf(domain.base()));
    return new Listing<TypeEntry>("information_schema.domains")
        .text("domain_catalog", domain -> catalog)
        .text("domain_schema", TypeEntry::schema)
        .text("domain_name", TypeEntry::name)
        .text("data_type", domain -> String.valueOf(domain.base()).replaceFirst("[(<].*", ""))
        .column("character_maximum_length", DataType.INT, domain -> length(base.apply(domain)))
        .column("numeric_precision", DataType.INT, domain -> precision(base.apply(domain)))
        .column("numeric_scale", DataType.INT, domain -> scale(base.apply(domain)))
        .text("domain_default", TypeEntry::defaultSql)
        .of(state.entries(TypeEntry.class).stream().filter(type -> type.base() != null).toList());
  }

  /** Built-in functions are in no schema. */
  RowSource routines() {
    return new Listing<FunctionFacts>("information_schema.routines")
        .text("routine_catalog", function -> catalog)
        .text("routine_schema", function -> null)
        .text("routine_name", FunctionFacts::name)
        .text("specific_name", FunctionFacts::name)
        .text("routine_type", function -> "FUNCTION")
        .text("function_kind", FunctionFacts::kind)
        .text("routine_comment", FunctionFacts::comment)
        .of(FunctionFacts.all());
  }

  RowSource types() {
    return new Listing<TypeEntry>("sys.types")
        .text("type_schema", TypeEntry::schema)
        .text("type_name", TypeEntry::name)
        .text("base_type", TypeEntry::base)
        .column(
            "labels",
            DataType.list(DataType.VARCHAR),
            type -> type.base() == null ? type.labels() : null)
        .of(state.entries(TypeEntry.class));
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

  private static @Nullable Integer length(DataType type) {
    return type.layout() == TypeKind.Layout.BYTES && !type.isTemporal() && type.precision() > 0
        ? type.precision()
        : null;
  }

  private static @Nullable Integer precision(DataType type) {
    return switch (type.kind().family()) {
      case INTEGER -> type.bits();
      case FLOATING_POINT -> type.kind().bits() == Float.SIZE ? 24 : 53;
      case DECIMAL -> type.precision();
      case NULL, BOOLEAN, TEXT, BINARY, UUID, DATETIME, INTERVAL, NESTED -> null;
    };
  }

  private static @Nullable Integer radix(DataType type) {
    if (!type.kind().isNumeric()) {
      return null;
    }
    return type.kind() == TypeKind.DECIMAL ? 10 : 2;
  }

  private static @Nullable Integer scale(DataType type) {
    return type.kind().isExact() ? type.scale() : null;
  }

  private static @Nullable Integer fractionDigits(DataType type) {
    TypeKind kind = type.isEncoded() ? TypeKind.TIME : type.kind();
    return type.isTemporal() ? kind.jdbc().scale() - type.precision() : null;
  }
}
