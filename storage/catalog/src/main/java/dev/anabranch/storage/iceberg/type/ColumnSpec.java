package dev.anabranch.storage.iceberg.type;

import dev.anabranch.storage.metadata.Sequence;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.type.DataType;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * A column as {@code CREATE TABLE} or {@code ADD COLUMN} declares it.
 *
 * @param defaultSql the text of its {@code DEFAULT}
 */
public record ColumnSpec(
    String name,
    DataType type,
    boolean required,
    @Nullable String defaultSql,
    @Nullable Sequence identity,
    @Nullable String comment) {

  /** A nullable column with no default, identity or comment. */
  public static ColumnSpec of(String name, DataType type) {
    return new ColumnSpec(name, type, false, null, null, null);
  }

  public NestedField toField(int id, Type converted) {
    return NestedField.builder()
        .withId(id)
        .withName(name)
        .ofType(converted)
        .isOptional(!required && identity == null)
        .withDoc(comment)
        .build();
  }

  public TableDefinition addTo(TableDefinition definition, NestedField field) {
    return IcebergTypes.declare(definition, field, type)
        .withDefault(field.fieldId(), defaultSql)
        .withIdentity(field.fieldId(), identity);
  }
}
