package dev.anabranch.storage.arrow;

import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Interval;
import dev.anabranch.storage.type.TypeKind;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** The Arrow field for each SQL type. */
public final class ArrowTypes {
  /** The key of a field's metadata that names its extension type. */
  public static final String EXTENSION = "ARROW:extension:name";

  public static final String UUID_EXTENSION = "arrow.uuid";

  private ArrowTypes() {}

  public static Schema schema(List<dev.anabranch.storage.type.Field> columns) {
    return new Schema(columns.stream().map(column -> field(column.name(), column.type())).toList());
  }

  private static Field field(String name, DataType type) {
    Map<String, String> metadata =
        type.kind() == TypeKind.UUID
            ? Map.of(EXTENSION, UUID_EXTENSION, "ARROW:extension:metadata", "")
            : null;
    return new Field(name, new FieldType(true, typeOf(type), null, metadata), children(type));
  }

  private static List<Field> children(DataType type) {
    if (!type.kind().isContainer()) {
      return List.of();
    }
    List<Field> parts =
        type.fields().stream().map(part -> field(part.name(), part.type())).toList();
    if (!(typeOf(type) instanceof ArrowType.Map)) {
      return parts;
    }
    Field key = parts.get(0);
    List<Field> entry =
        List.of(
            new Field(
                key.getName(),
                new FieldType(false, key.getType(), null, key.getMetadata()),
                key.getChildren()),
            parts.get(1));
    return List.of(
        new Field(
            MapVector.DATA_VECTOR_NAME, FieldType.notNullable(ArrowType.Struct.INSTANCE), entry));
  }

  private static ArrowType typeOf(DataType type) {
    return switch (type.kind()) {
      case NULL -> ArrowType.Null.INSTANCE;
      case BOOLEAN -> ArrowType.Bool.INSTANCE;
      case INT -> new ArrowType.Int(Integer.SIZE, true);
      case BIGINT -> new ArrowType.Int(Long.SIZE, true);
      case REAL -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
      case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      case DECIMAL -> new ArrowType.Decimal(type.precision(), type.scale(), 128);
      case VARCHAR -> ArrowType.Utf8.INSTANCE;
      case VARBINARY -> ArrowType.Binary.INSTANCE;
      case BINARY -> new ArrowType.FixedSizeBinary(type.precision());
      case UUID -> new ArrowType.FixedSizeBinary(16);
      case DATE -> new ArrowType.Date(DateUnit.DAY);
      case TIME -> new ArrowType.Time(TimeUnit.MICROSECOND, Long.SIZE);
      case TIMESTAMP -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
      case TIMESTAMPTZ -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
      case INTERVAL ->
          type.lacks(Interval.NO_MONTHS)
              ? new ArrowType.Duration(TimeUnit.MICROSECOND)
              : new ArrowType.Interval(
                  type.lacks(Interval.NO_DAYS | Interval.NO_TIME)
                      ? IntervalUnit.YEAR_MONTH
                      : IntervalUnit.MONTH_DAY_NANO);
      case STRUCT -> ArrowType.Struct.INSTANCE;
      case LIST -> ArrowType.List.INSTANCE;
      case MAP -> new ArrowType.Map(false);
    };
  }
}
