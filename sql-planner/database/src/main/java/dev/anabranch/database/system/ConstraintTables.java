package dev.anabranch.database.system;

import dev.anabranch.database.system.CatalogFacts.Rule;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.KeyRules;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The system tables of constraints and indexes. */
final class ConstraintTables {
  private final CatalogFacts facts;
  private final String catalog;

  /** A constraint, or one of its columns, counted from 0. */
  private record Item(Rule rule, int column) {
    Constraint constraint() {
      return rule.constraint();
    }

    String columnName() {
      return rule.columns().get(column);
    }

    Optional<Constraint.ForeignKey> foreignKey() {
      return constraint() instanceof Constraint.ForeignKey key
          ? Optional.of(key)
          : Optional.empty();
    }

    boolean has(Predicate<KeyRules> test) {
      return foreignKey().map(Constraint.ForeignKey::rules).filter(test).isPresent();
    }

    Optional<String> referencedColumn() {
      return foreignKey().map(key -> key.referencedColumns().get(column));
    }
  }

  ConstraintTables(CatalogFacts facts, String catalog) {
    this.facts = facts;
    this.catalog = catalog;
  }

  RowSource tableConstraints() {
    return withTable(named("table_constraints"))
        .text("constraint_type", item -> item.constraint().keyword())
        .yesNo("enforced", item -> !item.has(rules -> !rules.enforced()))
        .yesNo(
            "is_deferrable",
            item -> item.has(rules -> rules.timing() != KeyRules.Timing.NOT_DEFERRABLE))
        .yesNo(
            "initially_deferred",
            item -> item.has(rules -> rules.timing() == KeyRules.Timing.INITIALLY_DEFERRED))
        .yesNo("is_validated", item -> !item.has(rules -> rules.status() != KeyRules.Status.VALID))
        .of(constraints(CatalogFacts::isConstraint));
  }

  RowSource checkConstraints() {
    return named("check_constraints")
        .text(
            "check_clause",
            item ->
                DdlWriter.condition(
                    (Constraint.Check) item.constraint(), facts.schemaOf(item.rule().table())))
        .of(constraints(Constraint.Check.class::isInstance));
  }

  RowSource keyColumnUsage() {
    return withColumn(withTable(named("key_column_usage")))
        .text("referenced_table_schema", ofForeignKey(Constraint.ForeignKey::referencedSchema))
        .text("referenced_table_name", ofForeignKey(Constraint.ForeignKey::referencedTable))
        .text("referenced_column_name", item -> item.referencedColumn().orElse(null))
        .column("position_in_unique_constraint", DataType.INT, this::positionInTarget)
        .of(columns(key -> CatalogFacts.isUnique(key) || key instanceof Constraint.ForeignKey));
  }

  RowSource referentialConstraints() {
    return named("referential_constraints")
        .text("unique_constraint_catalog", ofTarget(key -> catalog))
        .text("unique_constraint_schema", ofTarget(key -> key.table().schema()))
        .text("unique_constraint_name", ofTarget(key -> key.constraint().name()))
        .text("match_option", item -> item.has(KeyRules::matchFull) ? "FULL" : "NONE")
        .text("update_rule", ofForeignKey(key -> key.rules().onUpdate().sql()))
        .text("delete_rule", ofForeignKey(key -> key.rules().onDelete().sql()))
        .of(constraints(Constraint.ForeignKey.class::isInstance));
  }

  /** For a foreign key, this lists the referenced columns. */
  RowSource constraintColumnUsage() {
    return named("constraint_column_usage")
        .text("table_catalog", item -> catalog)
        .text(
            "table_schema",
            item ->
                item.foreignKey()
                    .map(Constraint.ForeignKey::referencedSchema)
                    .orElse(item.rule().table().schema()))
        .text(
            "table_name",
            item ->
                item.foreignKey()
                    .map(Constraint.ForeignKey::referencedTable)
                    .orElse(item.rule().table().name()))
        .text("column_name", item -> item.referencedColumn().orElse(item.columnName()))
        .of(columns(CatalogFacts::isConstraint));
  }

  RowSource indexes() {
    Listing<Item> listing =
        withTable(new Listing<>("sys.indexes"))
            .text("index_name", item -> item.constraint().name())
            .column(
                "is_unique",
                DataType.BOOLEAN,
                item -> CatalogFacts.isUniqueIndex(item.constraint()));
    return withColumn(listing).of(columns(CatalogFacts::isIndex));
  }

  private Listing<Item> named(String table) {
    return new Listing<Item>("information_schema." + table)
        .text("constraint_catalog", item -> catalog)
        .text("constraint_schema", item -> item.rule().table().schema())
        .text("constraint_name", item -> item.constraint().name());
  }

  private Listing<Item> withTable(Listing<Item> listing) {
    return listing
        .text("table_catalog", item -> catalog)
        .text("table_schema", item -> item.rule().table().schema())
        .text("table_name", item -> item.rule().table().name());
  }

  private static Listing<Item> withColumn(Listing<Item> listing) {
    return listing
        .text("column_name", Item::columnName)
        .column("ordinal_position", DataType.INT, item -> item.column() + 1);
  }

  private List<Item> constraints(Predicate<Constraint> wanted) {
    return facts.relations().stream()
        .flatMap(relation -> facts.rulesOf(relation, wanted))
        .map(rule -> new Item(rule, 0))
        .toList();
  }

  private List<Item> columns(Predicate<Constraint> wanted) {
    return constraints(wanted).stream()
        .map(Item::rule)
        .flatMap(rule -> IntStream.range(0, rule.columns().size()).mapToObj(i -> new Item(rule, i)))
        .toList();
  }

  private static Function<Item, @Nullable Object> ofForeignKey(
      Function<Constraint.ForeignKey, String> part) {
    return item -> item.foreignKey().map(part).orElse(null);
  }

  private Function<Item, @Nullable Object> ofTarget(Function<Rule, String> part) {
    return item -> item.foreignKey().flatMap(facts::target).map(part).orElse(null);
  }

  private @Nullable Integer positionInTarget(Item item) {
    return item.foreignKey()
        .flatMap(facts::target)
        .map(key -> key.columns().stream().map(Names::fold).toList())
        .map(names -> names.indexOf(Names.fold(item.referencedColumn().orElseThrow())) + 1)
        .orElse(null);
  }
}
