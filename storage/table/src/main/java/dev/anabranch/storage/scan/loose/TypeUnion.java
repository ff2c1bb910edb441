package dev.anabranch.storage.scan.loose;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.parquet.Projection;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The type of a column whose files disagree. It has every field that any of them has. */
public final class TypeUnion {
  private TypeUnion() {}

  /**
   * Each column that any file has, in its declared type or one that holds it in all of them.
   *
   * @param schemas for each list of columns, the first file that has it
   */
  public static List<Field> columns(
      Map<List<Field>, String> schemas, Function<String, Optional<DataType>> declared) {
    Map<String, Field> columns = new LinkedHashMap<>();
    schemas.forEach(
        (fields, location) -> {
          for (Field field : fields) {
            Field known = columns.getOrDefault(Names.fold(field.name()), field);
            DataType type =
                declared
                    .apply(field.name())
                    .or(() -> of(known.type(), field.type()))
                    .orElseThrow(() -> mismatch(known, field, location));
            columns.put(Names.fold(field.name()), new Field(known.name(), type));
          }
        });
    return List.copyOf(columns.values());
  }

  private static AnabranchException mismatch(Field known, Field field, String location) {
    return SqlState.TYPE_MISMATCH.error(
        "The column %s is %s in %s, and %s in the files before it. Declare one type, as in TYPES => '%s VARCHAR', or read them apart.",
        field.name(), field.type(), location, known.type(), Names.quoteIfNeeded(field.name()));
  }

  static Optional<DataType> of(DataType one, DataType other) {
    TypeKind a = one.kind();
    TypeKind b = other.kind();
    if (one.equals(other) || b == TypeKind.NULL) {
      return Optional.of(one);
    } else if (a == TypeKind.NULL) {
      return Optional.of(other);
    } else if (a.isNested() && a == b) {
      return ofParts(one, other);
    } else if (a.isNumeric() && b.isNumeric()) {
      return ofNumbers(one, other);
    } else if (a == TypeKind.VARCHAR && b == TypeKind.VARCHAR) {
      return Optional.of(DataType.VARCHAR);
    } else if ((a.isBinary() || a == TypeKind.VARCHAR) && (b.isBinary() || b == TypeKind.VARCHAR)) {
      return Optional.of(DataType.VARBINARY);
    }
    boolean dayAndTime = EnumSet.of(a, b).equals(EnumSet.of(TypeKind.DATE, TypeKind.TIMESTAMP));
    return dayAndTime ? Optional.of(DataType.TIMESTAMP) : Optional.empty();
  }

  private static Optional<DataType> ofNumbers(DataType one, DataType other) {
    if (one.kind().isFloatingPoint() || other.kind().isFloatingPoint()) {
      return Optional.of(DataType.DOUBLE);
    } else if (one.kind().isInteger() && other.kind().isInteger()) {
      return Optional.of(one.kind().bits() > other.kind().bits() ? one : other);
    }
    int scale = Math.max(one.scale(), other.scale());
    int digits = Math.max(one.wholeDigits(), other.wholeDigits()) + scale;
    // A value that needs more than all the digits fails when it is read.
    return Optional.of(DataType.decimal(Math.min(digits, DataType.MAX_DECIMAL_DIGITS), scale));
  }

  private static Optional<DataType> ofParts(DataType one, DataType other) {
    List<Field> parts = new ArrayList<>(one.fields());
    Set<Integer> matched = new HashSet<>();
    for (int i = 0; i < other.fields().size(); i++) {
      Field part = other.fields().get(i);
      int at = one.kind() == TypeKind.STRUCT ? positionOf(part, parts) : i;
      if (at < 0) {
        at = parts.size();
        parts.add(part);
      }
      Optional<DataType> type = of(parts.get(at).type(), part.type());
      if (type.isEmpty() || !matched.add(at)) {
        return Optional.empty();
      }
      parts.set(at, new Field(parts.get(at).name(), type.get()));
    }
    return Optional.of(new DataType(one.kind(), 0, 0, parts));
  }

  private static int positionOf(Field field, List<Field> fields) {
    for (int i = 0; i < fields.size(); i++) {
      if (Names.same(fields.get(i).name(), field.name())) {
        return i;
      }
    }
    return -1;
  }

  /** Whether the decoder gives the stored fields in the types that they have in a union. */
  static boolean needsNoCast(List<Field> stored, List<Field> union) {
    return stored.equals(union)
        || stored.stream()
            .allMatch(
                field -> needsNoCast(field.type(), union.get(positionOf(field, union)).type()));
  }

  private static boolean needsNoCast(DataType stored, DataType union) {
    if (stored.kind() == TypeKind.NULL) {
      return true;
    }
    return stored.kind().isNested()
        ? needsNoCast(stored.fields(), union.fields())
        : Projection.promotes(stored, union);
  }
}
