package dev.anabranch.storage.iceberg.type;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.Subtype;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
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

  /** The SQL type, with nothing that only we declare. */
  public static DataType toSql(Type type) {
    return toSql(type, 0, TableDefinition.EMPTY);
  }

  /** The field's SQL type, with what the definition declares for it and its parts. */
  public static DataType toSql(NestedField field, TableDefinition definition) {
    DataType stored =
        toSql(field.type(), definition.lengths().getOrDefault(field.fieldId(), 0), definition);
    Subtype subtype = definition.subtypes().get(field.fieldId());
    if (subtype == null) {
      return stored;
    }
    // Another engine may have widened the field since, or changed its parts.
    return switch (subtype.form()) {
      case INTERVAL ->
          stored.fields().equals(DataType.INTERVAL.fields()) ? DataType.INTERVAL : stored;
      case SMALLINT, TINYINT -> stored.kind() == TypeKind.INT ? stored.as(subtype) : stored;
      case NONE, NUMERIC, CHAR, JSON, JSONB, ENUM, BIT, VARBIT, TIMETZ, INET, CIDR ->
          stored.as(subtype);
    };
  }

  public static List<Field> toSql(List<NestedField> fields, TableDefinition definition) {
    return fields.stream().map(field -> new Field(field.name(), toSql(field, definition))).toList();
  }

  private static DataType toSql(Type type, int length, TableDefinition definition) {
    return switch (type.typeId()) {
      case BOOLEAN -> DataType.BOOLEAN;
      case INTEGER -> DataType.INT;
      case LONG -> DataType.BIGINT;
      case FLOAT -> DataType.REAL;
      case DOUBLE -> DataType.DOUBLE;
      case DATE -> DataType.DATE;
      case TIME -> DataType.TIME.withPrecision(length);
      case UUID -> DataType.UUID;
      case UNKNOWN -> DataType.NULL;
      case STRING -> length == JSON_LENGTH ? DataType.JSON : DataType.varchar(length);
      case BINARY -> new DataType(TypeKind.VARBINARY, length, 0, List.of());
      case FIXED -> DataType.binary(((Types.FixedType) type).length());
      case TIMESTAMP ->
          ((Types.TimestampType) type).shouldAdjustToUTC()
              ? DataType.TIMESTAMPTZ.withPrecision(length)
              : DataType.TIMESTAMP.withPrecision(length);
      case DECIMAL -> {
        Types.DecimalType decimal = (Types.DecimalType) type;
        yield DataType.decimal(decimal.precision(), decimal.scale());
      }
      case STRUCT -> DataType.struct(toSql(type.asStructType().fields(), definition));
      case LIST -> DataType.list(toSql(type.asListType().fields().get(0), definition));
      case MAP -> {
        List<Field> parts = toSql(type.asMapType().fields(), definition);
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
      case STRUCT, INTERVAL -> Types.StructType.of(toIceberg(type.fields(), nextId));
      case LIST -> Types.ListType.ofOptional(nextId.getAsInt(), toIceberg(type.child(0), nextId));
      case MAP ->
          Types.MapType.ofOptional(
              nextId.getAsInt(),
              nextId.getAsInt(),
              toIceberg(type.child(0), nextId),
              toIceberg(type.child(1), nextId));
      case NULL ->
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
    if (kind.isInteger() || kind.isFloatingPoint()) {
      return kind.family() == narrow.kind().family() && wide.bits() >= narrow.bits();
    } else if (kind != narrow.kind()) {
      return false;
    } else if (wide.form() == Subtype.Form.ENUM) {
      return narrow.form() == wide.form()
          && wide.subtype().labels().containsAll(narrow.subtype().labels());
    } else if (wide.isEncoded()
        || narrow.isEncoded()
        || wide.isJson()
        || kind == TypeKind.BINARY
        || kind.isNested()) {
      return wide.equals(narrow);
    } else if (wide.form() == Subtype.Form.CHAR && narrow.form() != wide.form()) {
      return false;
    }
    return switch (kind.modifiers()) {
      case NONE -> wide.precision() <= narrow.precision();
      case LENGTH ->
          wide.precision() == 0
              || (narrow.precision() != 0 && wide.precision() >= narrow.precision());
      case PRECISION_AND_SCALE ->
          wide.scale() == narrow.scale() && wide.precision() >= narrow.precision();
    };
  }

  /** The definition, with what {@code type} declares for the field and its parts. */
  public static TableDefinition declare(
      TableDefinition definition, NestedField field, DataType type) {
    if (type.kind() == TypeKind.INTERVAL) {
      return definition.withType(field.fieldId(), 0, Subtype.of(Subtype.Form.INTERVAL));
    } else if (type.form() == Subtype.Form.JSON) {
      return definition.withType(field.fieldId(), JSON_LENGTH, Subtype.NONE);
    }
    boolean icebergKnows = type.kind() == TypeKind.DECIMAL || type.kind() == TypeKind.BINARY;
    TableDefinition result =
        definition.withType(field.fieldId(), icebergKnows ? 0 : type.precision(), type.subtype());
    for (int i = 0; i < type.fields().size(); i++) {
      result = declare(result, field.type().asNestedType().fields().get(i), type.child(i));
    }
    return result;
  }
}
