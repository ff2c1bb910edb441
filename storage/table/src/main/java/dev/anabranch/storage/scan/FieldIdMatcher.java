package dev.anabranch.storage.scan;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.parquet.ParquetField;
import dev.anabranch.storage.parquet.Projection;
import dev.anabranch.storage.scan.prune.Keys;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Finds a table's fields in one of its files, by id. What the file lacks is its partition value,
 * its initial default, or null.
 *
 * @param mapping gives ids to the fields of a file that has none
 */
record FieldIdMatcher(
    String file, PartitionSpec spec, StructLike partition, @Nullable NameMapping mapping) {

  Projection project(List<ParquetField> columns, NestedField wanted, DataType type) {
    if (columns.stream().anyMatch(column -> column.id() != ParquetField.NO_ID)) {
      return field(columns, false, wanted, type);
    }
    if (mapping == null) {
      throw SqlState.NOT_SUPPORTED.error(
          "The file %s has no field ids, and its table has no schema.name-mapping.default.", file);
    }
    return field(columns, true, wanted, type);
  }

  private Projection field(
      List<ParquetField> candidates, boolean byName, NestedField wanted, DataType type) {
    MappedField mapped = byName && mapping != null ? mapping.find(wanted.fieldId()) : null;
    for (ParquetField candidate : candidates) {
      if (mapped == null
          ? candidate.id() == wanted.fieldId()
          : mapped.names().contains(candidate.name())) {
        return found(candidate, byName, wanted, type);
      }
    }
    return absent(wanted, type);
  }

  private Projection found(ParquetField source, boolean byName, NestedField wanted, DataType type) {
    List<Projection> children = new ArrayList<>();
    for (int i = 0; i < type.fields().size() && source.type().kind() == type.kind(); i++) {
      NestedField child = wanted.type().asNestedType().fields().get(i);
      if (type.kind() == TypeKind.STRUCT) {
        children.add(field(source.children(), byName, child, type.child(i)));
      } else if (i < source.children().size()) {
        children.add(found(source.children().get(i), byName, child, type.child(i)));
      } else {
        children.add(absent(child, type.child(i)));
      }
    }
    return Projection.of(file, source, type, children);
  }

  private Projection absent(NestedField wanted, DataType type) {
    Object value = type.kind().isNested() ? null : wanted.initialDefault();
    for (int position = 0; position < spec.fields().size(); position++) {
      PartitionField field = spec.fields().get(position);
      if (field.sourceId() == wanted.fieldId() && field.transform().isIdentity()) {
        value = partition.get(position, Object.class);
      }
    }
    return Projection.constant(
        type, value == null ? null : Keys.toJava(type, Keys.ofIceberg(value)));
  }
}
