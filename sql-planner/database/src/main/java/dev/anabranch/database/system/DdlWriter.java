package dev.anabranch.database.system;

import static java.util.stream.Collectors.joining;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.storage.iceberg.TableShape;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.ViewEntry;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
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
    return "CREATE VIEW " + name(view.schema(), view.name()) + columns + " AS " + view.sql();
  }

  /** The table's statement, and one for each of its plain indexes. */
  public static String of(VersionedTable table) {
    Schema schema = table.schema();
    TableShape shape = table.shape();
    String name = name(table.entry().schema(), table.entry().name());
    Stream<String> constraints =
        table.definition().constraints().stream()
            .filter(constraint -> !(constraint instanceof Constraint.Index))
            .map(constraint -> constraint(constraint, schema));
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
        new TreeMap<>(table.properties())
            .entrySet().stream()
                .map(
                    property -> literal(property.getKey()) + " = " + literal(property.getValue())));
    for (Constraint index : table.definition().constraints(Constraint.Index.class)) {
      sql.append(
          ";\nCREATE INDEX %s ON %s %s"
              .formatted(Parser.quoteIfNeeded(index.name()), name, columns(index, schema)));
    }
    return sql.toString();
  }

  /** The condition, in the names that its columns have now. */
  static String condition(Constraint.Check check, Schema schema) {
    Map<String, String> renamed = new HashMap<>();
    for (int i = 0; i < check.fieldIds().size(); i++) {
      String name = schema.findColumnName(check.fieldIds().get(i));
      if (!Names.same(name, check.columnNames().get(i))) {
        renamed.put(Names.fold(check.columnNames().get(i)), name);
      }
    }
    return renamed.isEmpty() ? check.sql() : Parser.renameColumns(check.sql(), renamed);
  }

  private static void clause(StringBuilder sql, String keywords, Stream<String> parts) {
    String list = parts.collect(joining(", "));
    if (!list.isEmpty()) {
      sql.append('\n').append(keywords).append(" (").append(list).append(')');
    }
  }

  private static String column(ColumnFacts column) {
    return Parser.quoteIfNeeded(column.name())
        + " "
        + type(column.type())
        + (column.defaultSql() == null ? "" : " DEFAULT " + column.defaultSql())
        + (column.identity() == null ? "" : " " + column.identitySql())
        + (column.nullable() ? "" : " NOT NULL")
        + (column.comment() == null ? "" : " COMMENT " + literal(column.comment()));
  }

  /** Unlike a type's own text, this quotes a struct's field that is named by a reserved word. */
  private static String type(DataType type) {
    return type.toSql(Parser::quoteIfNeeded);
  }

  private static String constraint(Constraint constraint, Schema schema) {
    String start =
        "CONSTRAINT " + Parser.quoteIfNeeded(constraint.name()) + " " + constraint.keyword() + " ";
    if (constraint instanceof Constraint.Check check) {
      return start + "(" + condition(check, schema) + ")";
    }
    if (constraint instanceof Constraint.ForeignKey key) {
      return start
          + columns(key, schema)
          + " REFERENCES "
          + name(key.referencedSchema(), key.referencedTable())
          + " "
          + names(key.referencedColumns().stream());
    }
    return start + columns(constraint, schema);
  }

  private static String sortKey(TableShape.Sort key, Schema schema) {
    String nulls = key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST";
    return transform(key.transform(), key.sourceId(), schema)
        + (key.descending() ? " DESC" : "")
        + (key.nullsFirst() == key.descending() ? "" : nulls);
  }

  private static String transform(String transform, int fieldId, Schema schema) {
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

  private static String name(String schema, String name) {
    return Parser.quoteIfNeeded(schema) + "." + Parser.quoteIfNeeded(name);
  }

  private static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
