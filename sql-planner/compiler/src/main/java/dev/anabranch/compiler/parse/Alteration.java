package dev.anabranch.compiler.parse;

import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.jspecify.annotations.Nullable;

/** One change of an {@code ALTER TABLE}. A column is a path, which may lead into a struct. */
public sealed interface Alteration {
  record AddColumn(
      Ddl.Column column,
      boolean ifNotExists,
      List<Ddl.Constraint> constraints,
      @Nullable MoveColumn place)
      implements Alteration {}

  record DropColumn(List<String> column, boolean ifExists) implements Alteration {}

  record RenameColumn(List<String> column, String newName) implements Alteration {}

  /** After no column means first. */
  record MoveColumn(List<String> column, @Nullable String after) implements Alteration {}

  record SetType(List<String> column, SqlDataTypeSpec type) implements Alteration {}

  record SetNotNull(List<String> column, boolean notNull) implements Alteration {}

  record SetDefault(List<String> column, @Nullable Fragment value) implements Alteration {}

  record SetComment(List<String> column, String comment) implements Alteration {}

  record AddConstraint(Ddl.Constraint constraint) implements Alteration {}

  record DropConstraint(String name, boolean ifExists) implements Alteration {}

  record DropPrimaryKey() implements Alteration {}

  record AddPartitionField(Ddl.Transform transform) implements Alteration {}

  record DropPartitionField(Ddl.Transform transform) implements Alteration {}

  record SetProperties(Map<String, String> properties) implements Alteration {}

  record UnsetProperties(List<String> keys) implements Alteration {}
}
