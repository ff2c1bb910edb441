package dev.anabranch.ingest.row;

import dev.anabranch.engine.function.Coercions;
import dev.anabranch.engine.function.JsonText;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Converts a typed value, as from Parquet, to a column's type. It casts as {@code INSERT} does,
 * except that struct fields match by name.
 *
 * @param inferred whether the column's type was inferred, so that rounding is an error
 */
public record TypedValues(TextValues texts, boolean inferred) {
  /** Reports the fields of {@code from}, at any depth, for which {@code to} has no place. */
  public void noteExtraFields(DataType from, DataType to, String path) {
    if (from.kind() != to.kind()) {
      return;
    }
    for (int i = 0; i < from.fields().size(); i++) {
      Field field = from.fields().get(i);
      if (from.kind() != TypeKind.STRUCT) {
        noteExtraFields(field.type(), to.child(i), path);
        continue;
      }
      String inner = path + "." + field.name();
      to.fields().stream()
          .filter(wanted -> Names.same(wanted.name(), field.name()))
          .findFirst()
          .ifPresentOrElse(
              wanted -> noteExtraFields(field.type(), wanted.type(), inner),
              () -> texts.column().extraField(inner));
    }
  }

  /** Whether a plain cast gives what {@link #convert} does. */
  public boolean isCast(DataType from, DataType to) {
    if (from.kind() == TypeKind.VARCHAR) {
      return to.kind() == TypeKind.VARCHAR && !texts.hasNullTexts();
    }
    return from.equals(to)
        || (!from.kind().isContainer() && Coercions.canAssign(from, to) && !mayRound(from, to));
  }

  private boolean mayRound(DataType from, DataType to) {
    return inferred
        && to.kind().isFloatingPoint()
        && (from.kind() == TypeKind.BIGINT || from.kind() == TypeKind.DECIMAL);
  }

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
    } else if (from.kind().isContainer() && to.kind() == TypeKind.VARCHAR) {
      return texts.parse(JsonText.of(value, from, texts.zone()).toString(), to);
    } else if (mayRound(from, to) && !Lossless.isDouble(new BigDecimal(value.toString()))) {
      throw Lossless.changed(value.toString(), to);
    } else if (!Coercions.canAssign(from, to)) {
      throw SqlState.INVALID_CAST.error("A value of the type %s is no %s.", from, to);
    }
    Object converted = texts.cast().convert(value, from, to);
    if (mayCut(from, to) && differs(value, converted, from, to)) {
      texts.column().rounded(value);
    }
    return converted;
  }

  /** Reports the first value that the cast rounded, and returns whether there was one. */
  public boolean noteRounding(Vector stored, Vector cast) {
    for (int row = 0; mayCut(stored.type(), cast.type()) && row < stored.size(); row++) {
      Object value = Values.get(stored, row);
      if (value != null && differs(value, Values.get(cast, row), stored.type(), cast.type())) {
        texts.column().rounded(value);
        return true;
      }
    }
    return false;
  }

  private static boolean mayCut(DataType from, DataType to) {
    return switch (to.kind().family()) {
      case INTEGER, DECIMAL -> from.kind().isFloatingPoint() || from.scale() > to.scale();
      case FLOATING_POINT ->
          to.kind() == TypeKind.DOUBLE
              ? from.kind().isExact() && from.kind().bits() >= Double.SIZE
              : from.kind() != to.kind();
      case DATETIME ->
          (to.kind() == TypeKind.DATE || to.kind() == TypeKind.TIME) && from.kind() != to.kind();
      case NULL, BOOLEAN, TEXT, BINARY, UUID, INTERVAL, NESTED -> false;
    };
  }

  private boolean differs(Object value, @Nullable Object converted, DataType from, DataType to) {
    return switch (to.kind()) {
      case TIME -> true;
      case DATE -> !value.equals(texts.cast().convert(converted, to, from));
      default -> converted != null && Lossless.rounds(value.toString(), converted);
    };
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
