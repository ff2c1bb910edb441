package dev.anabranch.storage.arrow.ipc;

import static java.util.Objects.requireNonNullElse;

import dev.anabranch.storage.arrow.ArrowTypes;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Interval;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** The SQL type that holds each Arrow type's values. */
final class ImportedTypes {
  private ImportedTypes() {}

  static List<dev.anabranch.storage.type.Field> columns(List<Field> fields, String source) {
    if (fields.isEmpty()) {
      throw SqlState.BAD_VALUE.error("The Arrow data of %s has no columns.", source);
    }
    List<dev.anabranch.storage.type.Field> columns = named(fields, "", source);
    columns.forEach(column -> DataType.checkNesting(column.name(), column.type().nesting()));
    return columns;
  }

  /** An extension type is read as the type that stores it. */
  static ArrowType storage(Field field) {
    return field.getType() instanceof ArrowType.ExtensionType extension
        ? extension.storageType()
        : field.getType();
  }

  private static List<dev.anabranch.storage.type.Field> named(
      List<Field> fields, String path, String source) {
    Set<String> names = new HashSet<>();
    List<dev.anabranch.storage.type.Field> named = new ArrayList<>();
    for (Field field : fields) {
      String name = requireNonNullElse(field.getName(), "");
      if (!names.add(Names.fold(name))) {
        throw SqlState.DUPLICATE_COLUMN.error(
            "The Arrow data of %s has two columns named '%s%s'. Rename one.", source, path, name);
      }
      named.add(new dev.anabranch.storage.type.Field(name, of(field, path + name, source)));
    }
    return named;
  }

  static DataType of(Field field, String column, String source) {
    ArrowType type = storage(field);
    List<Field> children = field.getChildren();
    DataType sql =
        switch (type.getTypeID()) {
          case Null -> DataType.NULL;
          case Bool -> DataType.BOOLEAN;
          case Int -> integer((ArrowType.Int) type);
          case FloatingPoint ->
              ((ArrowType.FloatingPoint) type).getPrecision() == FloatingPointPrecision.DOUBLE
                  ? DataType.DOUBLE
                  : DataType.REAL;
          case Decimal -> decimal((ArrowType.Decimal) type);
          case Utf8, LargeUtf8, Utf8View -> DataType.VARCHAR;
          case Binary, LargeBinary, BinaryView -> DataType.VARBINARY;
          case FixedSizeBinary -> fixed(field, ((ArrowType.FixedSizeBinary) type).getByteWidth());
          case Date -> DataType.DATE;
          case Time -> DataType.TIME;
          case Timestamp ->
              requireNonNullElse(((ArrowType.Timestamp) type).getTimezone(), "").isEmpty()
                  ? DataType.TIMESTAMP
                  : DataType.TIMESTAMPTZ;
          case Duration -> DataType.interval(Interval.NO_MONTHS);
          case Interval ->
              switch (((ArrowType.Interval) type).getUnit()) {
                case YEAR_MONTH -> DataType.interval(Interval.NO_DAYS | Interval.NO_TIME);
                case DAY_TIME -> DataType.interval(Interval.NO_MONTHS);
                case MONTH_DAY_NANO -> DataType.INTERVAL;
              };
          case List, LargeList, FixedSizeList, ListView, LargeListView ->
              DataType.list(of(children.get(0), column, source));
          case Map -> {
            List<Field> entry = children.get(0).getChildren();
            yield DataType.map(of(entry.get(0), column, source), of(entry.get(1), column, source));
          }
          case Struct ->
              children.isEmpty() ? null : DataType.struct(named(children, column + ".", source));
          case RunEndEncoded -> of(children.get(1), column, source);
          case Union, NONE -> null;
        };
    if (sql == null) {
      throw SqlState.NOT_SUPPORTED.error(
          "The column %s of %s has the Arrow type %s%s, which is not supported.",
          column, source, type, type instanceof ArrowType.Struct ? " with no fields" : "");
    }
    return sql;
  }

  private static DataType integer(ArrowType.Int type) {
    int bits = type.getBitWidth() + (type.getIsSigned() ? 0 : 1);
    return bits <= Integer.SIZE
        ? DataType.INT
        : bits <= Long.SIZE ? DataType.BIGINT : DataType.decimal(20, 0);
  }

  /** Arrow's scale may be negative, or exceed the precision. */
  private static @Nullable DataType decimal(ArrowType.Decimal type) {
    int scale = Math.max(0, type.getScale());
    long digits = Math.max(0, (long) type.getPrecision() - type.getScale()) + scale;
    return digits < 1 || digits > DataType.MAX_DECIMAL_DIGITS
        ? null
        : DataType.decimal((int) digits, scale);
  }

  private static DataType fixed(Field field, int width) {
    String extension =
        field.getType() instanceof ArrowType.ExtensionType known
            ? known.extensionName()
            : field.getMetadata().get(ArrowTypes.EXTENSION);
    if (width == 2 * Long.BYTES && ArrowTypes.UUID_EXTENSION.equals(extension)) {
      return DataType.UUID;
    }
    return width > 0 ? DataType.binary(width) : DataType.VARBINARY;
  }
}
