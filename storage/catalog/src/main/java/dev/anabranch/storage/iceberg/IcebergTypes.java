package dev.anabranch.storage.iceberg;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** Converts between Iceberg's types and SQL's. */
public final class IcebergTypes {
  /** The declared length that marks text as JSON. */
  private static final int JSON_LENGTH = -1;

  private IcebergTypes() {}

  /** The SQL type, with no declared lengths: Iceberg knows none. */
  public static DataType toSql(Type type) {
    return toSql(type, 0, Map.of());
  }

  /** The field's SQL type, with the lengths that are declared for it or its parts, by field id. */
  public static DataType toSql(NestedField field, Map<Integer, Integer> lengths) {
    return toSql(field.type(), lengths.getOrDefault(field.fieldId(), 0), lengths);
  }

  public static List<Field> toSql(List<NestedField> fields, Map<Integer, Integer> lengths) {
    return fields.stream().map(field -> new Field(field.name(), toSql(field, lengths))).toList();
  }

  private static DataType toSql(Type type, int length, Map<Integer, Integer> lengths) {
    return switch (type.typeId()) {
      case BOOLEAN -> DataType.BOOLEAN;
      case INTEGER -> DataType.INT;
      case LONG -> DataType.BIGINT;
      case FLOAT -> DataType.REAL;
      case DOUBLE -> DataType.DOUBLE;
      case DATE -> DataType.DATE;
      case TIME -> DataType.TIME;
      case UUID -> DataType.UUID;
      case UNKNOWN -> DataType.NULL;
      case STRING -> length == JSON_LENGTH ? DataType.JSON : DataType.varchar(length);
      case BINARY -> new DataType(TypeKind.VARBINARY, length, 0, List.of());
      case FIXED -> DataType.binary(((Types.FixedType) type).length());
      case TIMESTAMP ->
          ((Types.TimestampType) type).shouldAdjustToUTC()
              ? DataType.TIMESTAMPTZ
              : DataType.TIMESTAMP;
      case DECIMAL -> {
        Types.DecimalType decimal = (Types.DecimalType) type;
        yield DataType.decimal(decimal.precision(), decimal.scale());
      }
      case STRUCT -> DataType.struct(toSql(type.asStructType().fields(), lengths));
      case LIST -> DataType.list(toSql(type.asListType().fields().get(0), lengths));
      case MAP -> {
        List<Field> parts = toSql(type.asMapType().fields(), lengths);
        yield DataType.map(parts.get(0).type(), parts.get(1).type());
      }
      default -> throw SqlState.NOT_SUPPORTED.error("Iceberg's type %s is not supported.", type);
    };
  }

  /** The Iceberg type. Nested fields are optional, and take their ids from {@code nextId}. */
  public static Type toIceberg(DataType type, IntSupplier nextId) {
    return switch (type.kind()) {
      case BOOLEAN -> Types.BooleanType.get();
      case INT -> Types.IntegerType.get();
      case BIGINT -> Types.LongType.get();
      case REAL -> Types.FloatType.get();
      case DOUBLE -> Types.DoubleType.get();
      case DECIMAL -> Types.DecimalType.of(type.precision(), type.scale());
      case VARCHAR -> Types.StringType.get();
      case VARBINARY -> Types.BinaryType.get();
      case BINARY -> Types.FixedType.ofLength(type.precision());
      case UUID -> Types.UUIDType.get();
      case DATE -> Types.DateType.get();
      case TIME -> Types.TimeType.get();
      case TIMESTAMP -> Types.TimestampType.withoutZone();
      case TIMESTAMPTZ -> Types.TimestampType.withZone();
      case STRUCT -> Types.StructType.of(toIceberg(type.fields(), nextId));
      case LIST -> Types.ListType.ofOptional(nextId.getAsInt(), toIceberg(type.child(0), nextId));
      case MAP ->
          Types.MapType.ofOptional(
              nextId.getAsInt(),
              nextId.getAsInt(),
              toIceberg(type.child(0), nextId),
              toIceberg(type.child(1), nextId));
      case NULL, INTERVAL_MONTHS, INTERVAL_MICROS ->
          throw SqlState.NOT_SUPPORTED.error(
              "A table cannot store the type %s. Cast the value to another type.", type);
    };
  }

  /** Optional fields. As in Iceberg, all of them are numbered before any of their parts. */
  public static List<NestedField> toIceberg(List<Field> fields, IntSupplier nextId) {
    int[] ids = IntStream.generate(nextId).limit(fields.size()).toArray();
    Set<String> names = new HashSet<>();
    List<NestedField> converted = new ArrayList<>();
    for (Field field : fields) {
      if (!names.add(Names.fold(field.name()))) {
        throw SqlState.DUPLICATE_COLUMN.error(
            "The column '%s' is named twice. Give one of them another name.", field.name());
      }
      Type type = toIceberg(field.type(), nextId);
      converted.add(NestedField.optional(ids[converted.size()], field.name(), type));
    }
    return converted;
  }

  /** As {@link DataType#checkNesting}, but works on nested types that SQL cannot represent too. */
  public static void checkNesting(NestedField column) {
    DataType.checkNesting(column.name(), nesting(column.type()));
  }

  private static int nesting(Type type) {
    return type.isNestedType()
        ? 1
            + type.asNestedType().fields().stream()
                .mapToInt(part -> nesting(part.type()))
                .max()
                .orElse(0)
        : 0;
  }

  /** Whether a column can change from {@code narrow} to {@code wide} with no file rewritten. */
  public static boolean holdsAllOf(DataType wide, DataType narrow) {
    TypeKind kind = wide.kind();
    if (kind != narrow.kind()) {
      return (kind.isInteger() || kind.isFloatingPoint())
          && kind.family() == narrow.kind().family()
          && kind.bits() > narrow.kind().bits();
    } else if (wide.isJson() || kind == TypeKind.BINARY) {
      return wide.equals(narrow);
    }
    return switch (kind.modifiers()) {
      case NONE -> wide.equals(narrow);
      case LENGTH ->
          wide.precision() == 0
              || (narrow.precision() != 0 && wide.precision() >= narrow.precision());
      case PRECISION_AND_SCALE ->
          wide.scale() == narrow.scale() && wide.precision() >= narrow.precision();
    };
  }

  /** The definition, with the lengths that {@code type} declares for the field and its parts. */
  static TableDefinition withLengths(TableDefinition definition, NestedField field, DataType type) {
    if (type.kind() == TypeKind.VARCHAR || type.kind() == TypeKind.VARBINARY) {
      return definition.withLength(field.fieldId(), type.isJson() ? JSON_LENGTH : type.precision());
    }
    TableDefinition result = definition;
    for (int i = 0; i < type.fields().size(); i++) {
      result = withLengths(result, field.type().asNestedType().fields().get(i), type.child(i));
    }
    return result;
  }
}
