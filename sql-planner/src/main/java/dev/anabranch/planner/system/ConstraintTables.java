package dev.anabranch.planner.system;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** The system tables of constraints and indexes. */
final class ConstraintTables {
  private final Tables tables;
  private final CatalogState state;
  private final String catalog;

  /** A constraint, or one of its columns, counted from 0. */
  private record Item(TableEntry table, Constraint constraint, int column) {}

  ConstraintTables(Tables tables, CatalogState state, String catalog) {
    this.tables = tables;
    this.state = state;
    this.catalog = catalog;
  }

  RowSource tableConstraints() {
    return withTable(named("table_constraints"))
        .text("constraint_type", item -> keyword(item.constraint()))
        .yesNo("enforced", item -> !(item.constraint() instanceof Constraint.ForeignKey))
        .of(constraints(constraint -> !(constraint instanceof Constraint.Index)).toList());
  }

  RowSource checkConstraints() {
    return named("check_constraints")
        .text(
            "check_clause",
            item -> TableText.condition((Constraint.Check) item.constraint(), schemaOf(item)))
        .of(constraints(Constraint.Check.class::isInstance).toList());
  }

  RowSource keyColumnUsage() {
    return withColumn(withTable(named("key_column_usage")))
        .text(
            "referenced_table_schema",
            item -> ofForeignKey(item, Constraint.ForeignKey::referencedSchema))
        .text(
            "referenced_table_name",
            item -> ofForeignKey(item, Constraint.ForeignKey::referencedTable))
        .text(
            "referenced_column_name",
            item -> ofForeignKey(item, key -> key.referencedColumns().get(item.column())))
        .of(
            columns(
                constraint ->
                    !(constraint instanceof Constraint.Index
                        || constraint instanceof Constraint.Check)));
  }

  RowSource indexes() {
    Listing<Item> listing =
        withTable(new Listing<>("sys.indexes"))
            .text("index_name", item -> item.constraint().name())
            .column(
                "is_unique",
                DataType.BOOLEAN,
                item -> !(item.constraint() instanceof Constraint.Index));
    return withColumn(listing)
        .of(
            columns(
                constraint ->
                    !(constraint instanceof Constraint.ForeignKey
                        || constraint instanceof Constraint.Check)));
  }

  private Listing<Item> named(String table) {
    return new Listing<Item>("information_schema." + table)
        .text("constraint_catalog", item -> catalog)
        .text("constraint_schema", item -> item.table().schema())
        .text("constraint_name", item -> item.constraint().name());
  }

  private Listing<Item> withTable(Listing<Item> listing) {
    return listing
        .text("table_catalog", item -> catalog)
        .text("table_schema", item -> item.table().schema())
        .text("table_name", item -> item.table().name());
  }

  private Listing<Item> withColumn(Listing<Item> listing) {
    return listing
        .text(
            "column_name",
            item -> schemaOf(item).findColumnName(item.constraint().fieldIds().get(item.column())))
        .column("ordinal_position", DataType.INT, item -> item.column() + 1);
  }

  private Schema schemaOf(Item item) {
    return tables.load(item.table()).schema();
  }

  private Stream<Item> constraints(Predicate<Constraint> wanted) {
    return state.entries(TableEntry.class).stream()
        .flatMap(
            table ->
                table.definition().constraints().stream()
                    .filter(wanted)
                    .map(constraint -> new Item(table, constraint, 0)));
  }

  private List<Item> columns(Predicate<Constraint> wanted) {
    return constraints(wanted)
        .flatMap(
            item ->
                IntStream.range(0, item.constraint().fieldIds().size())
                    .mapToObj(column -> new Item(item.table(), item.constraint(), column)))
        .toList();
  }

  private static @Nullable String ofForeignKey(
      Item item, Function<Constraint.ForeignKey, String> part) {
    return item.constraint() instanceof Constraint.ForeignKey key ? part.apply(key) : null;
  }

  static String keyword(Constraint constraint) {
    if (constraint instanceof Constraint.PrimaryKey) {
      return "PRIMARY KEY";
    } else if (constraint instanceof Constraint.ForeignKey) {
      return "FOREIGN KEY";
    }
    return constraint instanceof Constraint.Check ? "CHECK" : "UNIQUE";
  }
}
