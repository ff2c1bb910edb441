package dev.anabranch.database.statement.ddl;

import dev.anabranch.compiler.syntax.Ddl;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.database.system.ColumnFacts;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.type.ColumnSpec;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.metadata.ViewEntry;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** What {@code LIKE} takes from another table or a view. Foreign keys are never taken. */
final class TableCopy {
  private final Set<String> included;
  private final @Nullable VersionedTable source;
  private final List<ColumnFacts> columns;

  TableCopy(Ddl.Like like, StatementContext context) {
    ResolvedName place = context.names().locate(like.source());
    this.included = like.included();
    if (place.requireRelation() instanceof ViewEntry view) {
      this.source = null;
      this.columns =
          ColumnFacts.ofView(
              view,
              context
                  .bindStored(view.requireSql(), view.defaultSchema(), place.revision())
                  .columns());
    } else {
      this.source = place.loadTable();
      this.columns = ColumnFacts.ofTable(source);
    }
  }

  List<ColumnSpec> columns() {
    return columns.stream()
        .map(
            column ->
                new ColumnSpec(
                    column.name(),
                    column.type(),
                    source != null && !column.nullable(),
                    included.contains("DEFAULTS") ? column.defaultSql() : null,
                    included.contains("IDENTITY") && column.identity() != null
                        ? column.identity().copy()
                        : null,
                    included.contains("COMMENTS") ? column.comment() : null))
        .toList();
  }

  void addRules(VersionedTable table) {
    if (source == null) {
      return;
    }
    Schema schema = source.schema();
    TableDefinition definition = source.definition();
    UnaryOperator<Integer> field = id -> table.column(schema.findColumnName(id)).fieldId();
    definition
        .domains()
        .forEach(
            (id, domain) -> table.alter().define(own -> own.withDomain(field.apply(id), domain)));
    if (included.contains("GENERATED")) {
      definition
          .generated()
          .forEach(
              (id, stored) ->
                  table
                      .alter()
                      .define(
                          own ->
                              own.withGenerated(
                                  field.apply(id),
                                  new TableDefinition.Generated(
                                      stored.fieldIds().stream().map(field).toList(),
                                      stored.columnNames(),
                                      stored.sql()))));
    }
    for (Constraint rule : definition.constraints()) {
      if (rule instanceof Constraint.Check) {
        if (included.contains("CONSTRAINTS") || Definitions.isOfDomain(rule, definition)) {
          table.alter().addConstraint(rule.copy(rule.name(), field));
        }
      } else if (included.contains("INDEXES") && !(rule instanceof Constraint.ForeignKey)) {
        boolean primary = rule instanceof Constraint.PrimaryKey;
        List<String> named =
            primary ? List.of() : rule.fieldIds().stream().map(schema::findColumnName).toList();
        table
            .alter()
            .addConstraint(
                rule.copy(
                    Definitions.name(
                        null,
                        table,
                        named,
                        primary ? "pkey" : rule instanceof Constraint.Unique ? "key" : "idx"),
                    field));
      }
    }
  }
}
