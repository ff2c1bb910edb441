package dev.anabranch.database.system;

import static java.util.stream.Collectors.joining;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.storage.iceberg.TableShape;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.KeyRules;
import dev.anabranch.storage.metadata.ViewEntry;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;

/** Writes the SQL that would create a table or a view again. */
public final class DdlWriter {
  private static final Pattern SIZED_TRANSFORM = Pattern.compile("(\\w+)\\[(\\d+)]");

  private DdlWriter() {}

  public static String of(ViewEntry view) {
    String columns = view.columns().isEmpty() ? "" : " " + names(view.columns().stream());
    return "CREATE VIEW " + name(view.schema(), view.name()) + columns + " AS " + view.displaySql();
  }

  /** The table's statement, and one for each of its plain indexes and merge rules. */
  public static String of(VersionedTable table, Revision revision) {
    return of(
        table,
        table.shape().properties(),
        rule -> CatalogFacts.withPresentNames(rule, table.entry(), revision));
  }

  /** {@code present} gives a foreign key the names that its parent has now. */
  public static String of(
      VersionedTable table, Map<String, String> properties, UnaryOperator<Constraint> present) {
    Schema schema = table.schema();
    TableShape shape = table.shape();
    String name = name(table.entry().schema(), table.entry().name());
    Stream<String> constraints =
        table.definition().constraints().stream()
            .filter(CatalogFacts::isConstraint)
            .map(
                rule ->
                    "CONSTRAINT "
                        + Parser.quoteIfNeeded(rule.name())
                        + " "
                        + constraint(present.apply(rule), schema));
    StringBuilder sql = new StringBuilder("CREATE TABLE ").append(name);
    sql.append(
        Stream.concat(ColumnFacts.ofTable(table).stream().map(DdlWriter::column), constraints)
            .collect(joining(",\n  ", " (\n  ", "\n)")));
    clause(
        sql,
        "PARTITION BY",
        shape.partitioning().stream()
            .map(field -> transform(field.transform(), field.sourceId(), schema)));
    clause(sql, "SORTED BY", shape.sortOrder().stream().map(key -> sortKey(key, schema)));
    clause(
        sql,
        "TBLPROPERTIES",
        new TreeMap<>(properties)
            .entrySet().stream()
                .map(
                    property -> literal(property.getKey()) + " = " + literal(property.getValue())));
    for (Constraint index : table.definition().constraints()) {
      if (!CatalogFacts.isConstraint(index)) {
        sql.append(
            ";\nCREATE %s %s ON %s %s"
                .formatted(
                    index.keyword(),
                    Parser.quoteIfNeeded(index.name()),
                    name,
                    terms(index, schema)));
      }
    }
    new TreeMap<>(table.definition().merges())
        .forEach(
            (id, rule) ->
                sql.append(
                    ";\nALTER TABLE %s ALTER COLUMN %s SET MERGE %s"
                        .formatted(name, Parser.quoteIfNeeded(schema.findColumnName(id)), rule)));
    return sql.toString();
  }

  /** The condition, in the names that its columns have now. */
  static String condition(Constraint.Check check, Schema schema) {
    return renamed(check.sql(), check.fieldIds(), check.columnNames(), schema);
  }

  /** {@code spelled} is what the text calls each of the columns. */
  public static String renamed(
      String sql, List<Integer> fieldIds, List<String> spelled, Schema schema) {
    Map<String, String> renamed = new HashMap<>();
    for (int i = 0; i < fieldIds.size(); i++) {
      String name = schema.findColumnName(fieldIds.get(i));
      if (!Names.same(name, spelled.get(i))) {
        renamed.put(Names.fold(spelled.get(i)), name);
      }
    }
    return renamed.isEmpty() ? sql : Parser.renameColumns(sql, renamed);
  }

  private static void clause(StringBuilder sql, String keywords, Stream<String> parts) {
    String list = parts.collect(joining(", "));
    if (!list.isEmpty()) {
      sql.append('\n').append(keywords).append(" (").append(list).append(')');
    }
  }

  public static String column(ColumnFacts column) {
    return Parser.quoteIfNeeded(column.name())
        + " "
        + type(column.type())
        + (column.defaultSql() == null ? "" : " DEFAULT " + column.defaultSql())
        + (column.generationSql() == null ? "" : " " + column.generationSql())
        + (column.nullable() ? "" : " NOT NULL")
        + (column.comment() == null ? "" : " COMMENT " + literal(column.comment()));
  }

  /** Unlike a type's own text, this quotes a struct's field that is named by a reserved word. */
  public static String type(DataType type) {
    return type.toSql(Parser::quoteIfNeeded);
  }

  /** A constraint or an index, without its name. */
  public static String constraint(Constraint constraint, Schema schema) {
    return constraint.keyword() + " " + terms(constraint, schema);
  }

  private static String terms(Constraint constraint, Schema schema) {
    if (constraint instanceof Constraint.Check check) {
      return "(" + condition(check, schema) + ")";
    }
    if (constraint instanceof Constraint.Computed index) {
      UnaryOperator<String> present =
          text -> renamed(text, index.fieldIds(), index.columnNames(), schema);
      return index.parts().stream().map(present).collect(joining(", ", "(", ")"))
          + (index.nullsDistinct() ? "" : " NULLS NOT DISTINCT")
          + (index.where() == null ? "" : " WHERE " + present.apply(index.where()));
    }
    if (constraint instanceof Constraint.ForeignKey key) {
      return columns(key, schema)
          + " REFERENCES "
          + name(key.referencedSchema(), key.referencedTable())
          + " "
          + names(key.referencedColumns().stream())
          + rules(key.rules(), schema);
    }
    return columns(constraint, schema);
  }

  private static String rules(KeyRules rules, Schema schema) {
    List<Integer> cleared = rules.clearedOnDelete();
    return (rules.matchFull() ? " MATCH FULL" : "")
        + (rules.onUpdate() == KeyRules.Action.NO_ACTION
            ? ""
            : " ON UPDATE " + rules.onUpdate().sql())
        + (rules.onDelete() == KeyRules.Action.NO_ACTION
            ? ""
            : " ON DELETE " + rules.onDelete().sql())
        + (cleared.isEmpty() ? "" : " " + names(cleared.stream().map(schema::findColumnName)))
        + switch (rules.timing()) {
          case NOT_DEFERRABLE -> "";
          case INITIALLY_IMMEDIATE -> " DEFERRABLE";
          case INITIALLY_DEFERRED -> " DEFERRABLE INITIALLY DEFERRED";
        }
        + (rules.status() == KeyRules.Status.VALID
            ? ""
            : " " + rules.status().name().replace('_', ' '));
  }

  public static String sortKey(TableShape.Sort key, Schema schema) {
    String nulls = key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST";
    return transform(key.transform(), key.sourceId(), schema)
        + (key.descending() ? " DESC" : "")
        + (key.nullsFirst() == key.descending() ? "" : nulls);
  }

  public static String transform(String transform, int fieldId, Schema schema) {
    String column = Parser.quoteIfNeeded(schema.findColumnName(fieldId));
    Matcher sized = SIZED_TRANSFORM.matcher(transform);
    if (sized.matches()) {
      return sized.group(1) + "(" + sized.group(2) + ", " + column + ")";
    }
    return transform.equals("identity") ? column : transform + "(" + column + ")";
  }

  private static String columns(Constraint constraint, Schema schema) {
    return names(constraint.fieldIds().stream().map(schema::findColumnName));
  }

  private static String names(Stream<String> names) {
    return names.map(Parser::quoteIfNeeded).collect(joining(", ", "(", ")"));
  }

  public static String name(String schema, String name) {
    return Parser.quoteIfNeeded(schema) + "." + Parser.quoteIfNeeded(name);
  }

  public static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
