package dev.anabranch.database.definition;

import static java.util.stream.Collectors.joining;

import dev.anabranch.database.system.CatalogFacts;
import dev.anabranch.database.system.ColumnFacts;
import dev.anabranch.database.system.DdlWriter;
import dev.anabranch.storage.iceberg.TableShape;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.Sequence;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.type.DataType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

/** One version of a table, taken apart for a comparison. */
record DefinedTable(VersionedTable table, Schema neutralNames) {
  DataType typeOf(NestedField field) {
    return IcebergTypes.toSql(field, table.definition());
  }

  /** All that is declared of a column or a field, but for its name, place and type. */
  DefinitionPart.Parts partsOf(NestedField field, String name, boolean withRestart) {
    TableDefinition definition = table.definition();
    int id = field.fieldId();
    DefinitionPart.Parts parts = undeclaredPartsOf(field, name);
    parts.add("not null", name, field.isOptional() ? null : "NOT NULL");
    parts.add("default", name, definition.defaults().get(id));
    Sequence identity = definition.identities().get(id);
    if (identity != null) {
      parts.add(
          "identity",
          name,
          ColumnFacts.identitySql(identity)
              + (identity.name() == null ? "" : " SEQUENCE NAME " + identity.name()));
      if (withRestart) {
        parts.addRestart(name, identity);
      }
    }
    TableDefinition.Generated stored = definition.generated().get(id);
    if (stored != null) {
      Function<Schema, String> sql =
          names -> DdlWriter.renamed(stored.sql(), stored.fieldIds(), stored.columnNames(), names);
      parts.add("generated", name, sql.apply(table.schema()), sql.apply(neutralNames));
    }
    parts.add("comment", name, field.doc());
    return parts;
  }

  /** Those that the column's line in {@code CREATE TABLE} does not show. */
  DefinitionPart.Parts undeclaredPartsOf(NestedField field, String name) {
    DefinitionPart.Parts parts = new DefinitionPart.Parts();
    String domain = table.definition().domains().get(field.fieldId());
    parts.add(
        "domain",
        name,
        domain == null ? null : domain.substring(domain.indexOf('/') + 1).replace("\"", ""));
    parts.add(
        "merge rule",
        name,
        Objects.toString(table.definition().merges().get(field.fieldId()), null));
    return parts;
  }

  /**
   * All that is declared of the table, but for its name and columns.
   *
   * @param present gives a foreign key the names that its parent has in this version
   * @param latest gives it those that its parent has in the later of the two
   */
  DefinitionPart.Parts parts(UnaryOperator<Constraint> present, UnaryOperator<Constraint> latest) {
    DefinitionPart.Parts parts = new DefinitionPart.Parts();
    TableShape shape = table.shape();
    for (Constraint rule : shape.definition().constraints()) {
      String kind =
          rule instanceof Constraint.PrimaryKey
              ? "primary key"
              : CatalogFacts.isConstraint(rule) ? "constraint" : "index";
      parts.add(
          kind,
          rule.name(),
          DdlWriter.constraint(present.apply(rule), table.schema()),
          DdlWriter.constraint(latest.apply(rule), neutralNames));
    }
    // In Iceberg's first format, a dropped partition field stays behind as void.
    addList(
        parts,
        "partitioning",
        shape.partitioning().stream().filter(field -> !field.transform().equals("void")).toList(),
        (field, names) -> DdlWriter.transform(field.transform(), field.sourceId(), names));
    addList(parts, "sort order", shape.sortOrder(), DdlWriter::sortKey);
    Map<String, String> properties = new TreeMap<>(shape.properties());
    parts.add("comment", null, properties.remove(CatalogFacts.COMMENT));
    properties.forEach((key, value) -> parts.add("property", key, value));
    return parts;
  }

  private <T> void addList(
      DefinitionPart.Parts parts, String kind, List<T> items, BiFunction<T, Schema, String> sql) {
    Function<Schema, String> text =
        names -> items.stream().map(item -> sql.apply(item, names)).collect(joining(", "));
    if (!items.isEmpty()) {
      parts.add(kind, null, text.apply(table.schema()), text.apply(neutralNames));
    }
  }
}
