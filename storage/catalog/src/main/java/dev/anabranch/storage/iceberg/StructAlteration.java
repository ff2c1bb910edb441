package dev.anabranch.storage.iceberg;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.type.ColumnSpec;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.iceberg.type.NestedTypes;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Changes a field within a struct, at any depth of structs, arrays and maps. No file is touched.
 */
public final class StructAlteration {
  private final VersionedTable table;
  private final TableHome home;
  private final List<String> path;

  /**
   * The path leads from a column to the field, through {@code element} or {@code value} where it
   * must.
   */
  StructAlteration(VersionedTable table, TableHome home, List<String> path) {
    this.table = table;
    this.home = home;
    this.path = path;
  }

  private String name() {
    return path.get(path.size() - 1);
  }

  private NestedField parent() {
    NestedField field = table.column(path.get(0));
    for (String step : path.subList(1, path.size() - 1)) {
      if (field.type().isMapType() && Names.same(step, "key")) {
        throw unknown();
      }
      field = childOf(field, step).orElseThrow(this::unknown);
    }
    if (IcebergTypes.toSql(field, table.definition()).kind() != TypeKind.STRUCT) {
      throw SqlState.TYPE_MISMATCH.error(
          "'%s' of %s is not a struct.",
          String.join(".", path.subList(0, path.size() - 1)), table.name());
    }
    return field;
  }

  private static Optional<NestedField> childOf(NestedField field, String name) {
    return field.type().isNestedType()
        ? field.type().asNestedType().fields().stream()
            .filter(child -> Names.same(child.name(), name))
            .findAny()
        : Optional.empty();
  }

  private AnabranchException unknown() {
    return SqlState.UNKNOWN_COLUMN.error(
        "The table %s has no field '%s' that can be changed.",
        table.name(), String.join(".", path));
  }

  public boolean exists() {
    return childOf(parent(), name()).isPresent();
  }

  private NestedField field() {
    return childOf(parent(), name()).orElseThrow(this::unknown);
  }

  private void requireFree(String name) {
    if (childOf(parent(), name).isPresent()) {
      throw SqlState.DUPLICATE_COLUMN.error("The struct already has a field '%s'.", name);
    }
  }

  /** Adds it last. In the rows that the table already has, it is null. */
  public void add(DataType type, @Nullable String comment) {
    requireFree(name());
    NestedField added =
        TableAlteration.newField(
            table,
            home,
            parent().fieldId() + ".",
            new ColumnSpec(name(), type, false, null, null, comment),
            id -> false);
    edit(fields -> fields.add(added), IcebergTypes.declare(table.definition(), added, type));
    IcebergTypes.checkNesting(table.column(path.get(0)));
  }

  public void drop() {
    NestedField field = field();
    if (parent().type().asStructType().fields().size() == 1) {
      throw SqlState.INVALID_DEFINITION.error(
          "'%s' is the last field of its struct. Drop the struct instead.", name());
    }
    edit(fields -> fields.remove(field), table.definition());
  }

  public void rename(String newName) {
    if (!Names.same(newName, name())) {
      requireFree(newName);
    }
    replace(NestedField.from(field()).withName(newName).build(), table.definition());
  }

  public void setComment(@Nullable String comment) {
    replace(NestedField.from(field()).withDoc(comment).build(), table.definition());
  }

  public void widen(DataType type) {
    DataType old = IcebergTypes.toSql(field(), table.definition());
    if (!old.equals(type)) {
      if (!IcebergTypes.holdsAllOf(type, old)) {
        throw SqlState.NOT_SUPPORTED.error(
            "A field of a struct can only widen, and %s to %s does not. Change the whole column's type, with USING.",
            old, type);
      }
      NestedField wider =
          NestedField.from(field()).ofType(IcebergTypes.toIceberg(type, () -> 0)).build();
      replace(wider, IcebergTypes.declare(table.definition(), wider, type));
    }
  }

  private void replace(NestedField changed, TableDefinition definition) {
    edit(
        fields ->
            fields.replaceAll(field -> field.fieldId() == changed.fieldId() ? changed : field),
        definition);
  }

  private void edit(Consumer<List<NestedField>> change, TableDefinition definition) {
    int struct = parent().fieldId();
    TableShape shape =
        table
            .shape()
            .withColumns(
                table.schema().columns().stream()
                    .map(column -> edited(column, struct, change))
                    .toList());
    table.reshape(shape.withDefinition(definition.retaining(shape.fieldIds())));
  }

  private static NestedField edited(
      NestedField field, int struct, Consumer<List<NestedField>> change) {
    Type type = field.type();
    if (!type.isNestedType()) {
      return field;
    }
    List<NestedField> parts = new ArrayList<>(type.asNestedType().fields());
    parts.replaceAll(part -> edited(part, struct, change));
    if (field.fieldId() == struct) {
      change.accept(parts);
    }
    return NestedField.from(field).ofType(NestedTypes.withParts(type, parts)).build();
  }
}
