package dev.anabranch.storage.iceberg.type;

import java.util.List;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** Rebuilds Iceberg's nested types, whose parts are all fields. */
public final class NestedTypes {
  private NestedTypes() {}

  /** A type of the same kind, with these as its fields, its element, or its key and value. */
  public static Type withParts(Type nested, List<NestedField> parts) {
    if (nested.isStructType()) {
      return Types.StructType.of(parts);
    }
    NestedField first = parts.get(0);
    if (nested.isListType()) {
      return first.isOptional()
          ? Types.ListType.ofOptional(first.fieldId(), first.type())
          : Types.ListType.ofRequired(first.fieldId(), first.type());
    }
    NestedField value = parts.get(1);
    return value.isOptional()
        ? Types.MapType.ofOptional(first.fieldId(), value.fieldId(), first.type(), value.type())
        : Types.MapType.ofRequired(first.fieldId(), value.fieldId(), first.type(), value.type());
  }
}
