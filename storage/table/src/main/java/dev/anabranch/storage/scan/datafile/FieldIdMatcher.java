package dev.anabranch.storage.scan.datafile;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.parquet.ParquetField;
import dev.anabranch.storage.parquet.Projection;
import dev.anabranch.storage.scan.prune.BoundValues;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Finds a table's fields in one of its files, by id. What the file lacks is its partition value,
 * its initial default, or null.
 *
 * @param names gives ids to the fields of a file that has none
 */
record FieldIdMatcher(String file, PartitionSpec spec, StructLike partition, MappedNames names) {

  Projection project(List<ParquetField> columns, NestedField wanted, DataType type) {
    if (columns.stream().anyMatch(column -> column.id() != ParquetField.NO_ID)) {
      return field(columns, false, wanted, type);
    }
    names.requireFor(file);
    return field(columns, true, wanted, type);
  }

  private Projection field(
      List<ParquetField> candidates, boolean byName, NestedField wanted, DataType type) {
    // As Iceberg has it, the partition value comes before the name mapping.
    if (byName && identityPartitionOf(wanted).isPresent()) {
      return absent(wanted, type);
    }
    for (ParquetField candidate : candidates) {
      if (byName
          ? names.of(wanted.fieldId()).contains(candidate.name())
          : candidate.id() == wanted.fieldId()) {
        return found(candidate, byName, wanted, type);
      }
    }
    if (byName && wanted.isRequired() && wanted.initialDefault() == null) {
      throw SqlState.NULL_NOT_ALLOWED.error(
          "The field %s cannot be null, and schema.name-mapping.default finds no column for it in the file %s.",
          wanted.name(), file);
    }
    return absent(wanted, type);
  }

  private Projection found(ParquetField source, boolean byName, NestedField wanted, DataType type) {
    List<Projection> children = new ArrayList<>();
    for (int i = 0; i < type.fields().size() && Projection.promotes(source.type(), type); i++) {
      NestedField child = wanted.type().asNestedType().fields().get(i);
      if (type.layout() == TypeKind.Layout.STRUCT) {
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
    OptionalInt position = identityPartitionOf(wanted);
    if (position.isEmpty()) {
      return Projection.constant(type, BoundValues.initialDefault(wanted, type));
    }
    Object value = partition.get(position.getAsInt(), Object.class);
    return Projection.constant(
        type, value == null ? null : BoundValues.toJava(type, BoundValues.ofIceberg(value)));
  }

  private OptionalInt identityPartitionOf(NestedField wanted) {
    List<PartitionField> fields = spec.fields();
    return IntStream.range(0, fields.size())
        .filter(
            i ->
                fields.get(i).sourceId() == wanted.fieldId()
                    && fields.get(i).transform().isIdentity())
        .findFirst();
  }
}
