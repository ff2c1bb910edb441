package dev.anabranch.storage.scan.tail;

import dev.anabranch.storage.scan.prune.BoundValues;
import dev.anabranch.storage.tail.TailBase;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Reads a tail's rows as the columns of a schema, which may be older or newer than the tail's own.
 * As in a data file, fields are matched by id, and one that the rows lack has its initial default,
 * or is null.
 *
 * @param fields the columns of {@code schema}, in SQL's types
 */
public record TailColumns(TailBase base, Schema schema, List<Field> fields) {
  DataType type(int field) {
    return fields.get(field).type();
  }

  /** The field's position among the tail's columns, or -1. */
  int storedPosition(int field) {
    return schema == base.schema()
        ? field
        : indexOf(base.schema().columns(), schema.columns().get(field).fieldId());
  }

  boolean canProbe(int field) {
    return field < fields.size() && !type(field).kind().isNested() && storedPosition(field) >= 0;
  }

  /** Makes {@code target} these rows of the field. */
  void read(int field, Batch stored, int[] rows, int count, Vector target) {
    int position = storedPosition(field);
    Type wanted = schema.columns().get(field).type();
    Type written = position < 0 ? null : base.schema().columns().get(position).type();
    // A type can be widened only to one that has the same layout.
    if (written != null && (wanted.isPrimitiveType() || wanted.equals(written))) {
      Vectors.gather(stored.column(position), rows, count, target);
      return;
    }
    Object absent = BoundValues.initialDefault(schema.columns().get(field), type(field));
    target.reset(count);
    for (int i = 0; i < count; i++) {
      Values.set(
          target,
          i,
          written == null
              ? absent
              : evolve(Values.get(stored.column(position), rows[i]), written, wanted));
    }
  }

  private static @Nullable Object evolve(@Nullable Object value, Type from, Type to) {
    if (value == null || to.isPrimitiveType()) {
      return value;
    }
    List<NestedField> written = from.asNestedType().fields();
    List<NestedField> wanted = to.asNestedType().fields();
    if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      map.forEach(
          (key, item) ->
              entries.put(
                  evolve(key, written.get(0).type(), wanted.get(0).type()),
                  evolve(item, written.get(1).type(), wanted.get(1).type())));
      return entries;
    }
    List<?> parts = (List<?>) value;
    List<@Nullable Object> evolved = new ArrayList<>();
    if (to.isListType()) {
      parts.forEach(part -> evolved.add(evolve(part, written.get(0).type(), wanted.get(0).type())));
      return evolved;
    }
    for (NestedField field : wanted) {
      int at = indexOf(written, field.fieldId());
      evolved.add(at < 0 ? null : evolve(parts.get(at), written.get(at).type(), field.type()));
    }
    return evolved;
  }

  private static int indexOf(List<NestedField> fields, int id) {
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).fieldId() == id) {
        return i;
      }
    }
    return -1;
  }
}
