package dev.anabranch.planner.load.row;

import dev.anabranch.engine.function.Coercions;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives a value that has a type a column's type, as an insert would, but structs match by name. */
public record TypedValues(TextValues texts) {
  public @Nullable Object convert(@Nullable Object value, DataType from, DataType to) {
    if (value == null || (from.equals(to) && from.kind() != TypeKind.VARCHAR)) {
      return value;
    } else if (value instanceof String text) {
      return texts.parse(text, to);
    } else if (from.kind() == to.kind() && value instanceof List<?> parts) {
      return to.kind() == TypeKind.STRUCT
          ? fields(parts, from, to)
          : elements(parts, from.child(0), to.child(0));
    } else if (to.kind() == TypeKind.MAP && value instanceof Map<?, ?> entries) {
      Map<@Nullable Object, @Nullable Object> converted = new LinkedHashMap<>();
      entries.forEach((key, item) -> converted.put(key, convert(item, from.child(1), to.child(1))));
      return texts.cast().convert(converted, DataType.map(from.child(0), to.child(1)), to);
    } else if (!Coercions.canAssign(from, to)) {
      throw SqlState.INVALID_CAST.error("A value of the type %s is no %s.", from, to);
    }
    return texts.cast().convert(value, from, to);
  }

  private List<@Nullable Object> elements(List<?> elements, DataType from, DataType to) {
    List<@Nullable Object> converted = new ArrayList<>();
    elements.forEach(element -> converted.add(convert(element, from, to)));
    return converted;
  }

  private List<@Nullable Object> fields(List<?> parts, DataType from, DataType to) {
    List<String> names = from.fields().stream().map(field -> Names.fold(field.name())).toList();
    if (to.fields().stream().noneMatch(field -> names.contains(Names.fold(field.name())))) {
      throw SqlState.INVALID_CAST.error("%s has no field of %s.", from, to);
    }
    List<@Nullable Object> converted = new ArrayList<>();
    for (Field field : to.fields()) {
      int source = names.indexOf(Names.fold(field.name()));
      converted.add(
          source < 0 ? null : convert(parts.get(source), from.child(source), field.type()));
    }
    return converted;
  }
}
