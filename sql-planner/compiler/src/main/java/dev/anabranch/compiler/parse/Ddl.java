package dev.anabranch.compiler.parse;

import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** The statements that define objects. */
public sealed interface Ddl extends Syntax {
  /** The word after {@code DROP} or {@code ALTER}. */
  enum Kind {
    TABLE,
    VIEW,
    SCHEMA,
    INDEX,
    CHECK
  }

  record CreateTable(
      TableName table,
      boolean replace,
      boolean ifNotExists,
      List<Column> columns,
      List<Constraint> constraints,
      List<Transform> partition,
      List<SortKey> order,
      @Nullable String location,
      Map<String, String> properties,
      @Nullable SqlNode query)
      implements Ddl {}

  record AlterTable(TableName table, boolean ifExists, List<Alteration> changes) implements Ddl {}

  record Rename(Kind kind, TableName name, boolean ifExists, List<String> newName) implements Ddl {}

  record Truncate(List<TableName> tables) implements Ddl {}

  record CreateSchema(TableName name, boolean ifNotExists) implements Ddl {}

  record CreateView(
      TableName name, boolean replace, boolean ifNotExists, List<String> columns, Fragment query)
      implements Ddl {}

  record CreateCheck(TableName name, boolean replace, Fragment query) implements Ddl {}

  record CreateIndex(
      @Nullable String name,
      TableName table,
      boolean unique,
      boolean ifNotExists,
      List<String> columns)
      implements Ddl {}

  record Drop(Kind kind, List<TableName> names, boolean ifExists, boolean cascade) implements Ddl {}

  /**
   * A column's definition.
   *
   * @param path longer than one name for a new field of a struct
   * @param type absent where a query supplies it
   */
  record Column(
      List<String> path,
      @Nullable SqlDataTypeSpec type,
      boolean notNull,
      @Nullable Fragment defaultValue,
      @Nullable Identity identity,
      @Nullable String comment) {
    public String name() {
      return path.get(path.size() - 1);
    }
  }

  record Identity(long start, long step) {}

  /** A constraint of the table or of one column. */
  sealed interface Constraint {
    @Nullable String name();
  }

  record PrimaryKey(@Nullable String name, List<String> columns) implements Constraint {}

  record Unique(@Nullable String name, List<String> columns) implements Constraint {}

  record Check(@Nullable String name, Fragment condition) implements Constraint {}

  /** With no {@code referenced} columns, it refers to that table's primary key. */
  record ForeignKey(
      @Nullable String name, List<String> columns, List<String> table, List<String> referenced)
      implements Constraint {}

  /** A bare column is the function {@code identity}. A {@code width} of 0 means none. */
  record Transform(String function, int width, List<String> column) {}

  record SortKey(Transform transform, boolean descending, boolean nullsFirst) {}
}
