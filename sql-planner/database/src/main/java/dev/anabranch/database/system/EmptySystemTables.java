package dev.anabranch.database.system;

import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Empty {@code information_schema} views for features that the product lacks. Frameworks query
 * them, and expect no error.
 */
final class EmptySystemTables {
  private static final String PRIVILEGE = "privilege_type is_grantable";

  /** Each view's columns. A trailing {@code #} marks an integer; the others are text. */
  private static final Map<String, String> COLUMNS =
      Map.of(
          "triggers",
          """
          trigger_catalog trigger_schema trigger_name event_manipulation event_object_catalog
          event_object_schema event_object_table action_order# action_condition action_statement
          action_orientation action_timing""",
          "table_privileges",
          "grantor grantee table_catalog table_schema table_name " + PRIVILEGE + " with_hierarchy",
          "column_privileges",
          "grantor grantee table_catalog table_schema table_name column_name " + PRIVILEGE);

  private EmptySystemTables() {}

  /** Gives each table's name, as {@code schema.table}, and its rows. */
  static void forEach(BiConsumer<String, Supplier<RowSource>> receiver) {
    new TreeMap<>(COLUMNS)
        .forEach(
            (table, columns) -> {
              String name = "information_schema." + table;
              receiver.accept(name, () -> BatchSource.ofRows(name, fields(columns), List.of()));
            });
  }

  private static List<Field> fields(String columns) {
    return Stream.of(columns.split("\\s+"))
        .map(
            column ->
                new Field(
                    column.replace("#", ""),
                    column.endsWith("#") ? DataType.INT : DataType.VARCHAR))
        .toList();
  }
}
