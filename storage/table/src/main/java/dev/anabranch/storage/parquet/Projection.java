package dev.anabranch.storage.parquet;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.parquet.decode.Conversion;
import dev.anabranch.storage.parquet.decode.StoredType;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Where in a file the values of a wanted type come from.
 *
 * @param source absent if the file lacks the field, in which case every value is {@code constant}
 * @param children one for each child of {@code type}, where there is a source
 */
public record Projection(
    DataType type,
    @Nullable ParquetField source,
    List<Projection> children,
    @Nullable Object constant) {

  public static Projection constant(DataType type, @Nullable Object value) {
    return new Projection(type, null, List.of(), value);
  }

  /** A leaf as it is stored, whatever its values mean. */
  static Projection unconverted(ParquetField field) {
    ParquetField.Leaf leaf = requireNonNull(field.leaf());
    StoredType raw =
        new StoredType(leaf.stored().physical(), leaf.stored().width(), Conversion.NONE);
    ParquetField.Leaf rawLeaf = new ParquetField.Leaf(leaf.chunk(), raw, null);
    ParquetField source =
        new ParquetField(
            field.name(), field.id(), raw.rawType(), field.depth(), List.of(), rawLeaf);
    return new Projection(raw.rawType(), source, List.of(), null);
  }

  /** Fails unless every value of {@code source} is one of {@code type}. */
  public static Projection of(
      String file, ParquetField source, DataType type, List<Projection> children) {
    if (source.type().kind() == TypeKind.NULL) {
      return constant(type, null);
    }
    if (source.leaf() != null && source.leaf().refusal() != null) {
      throw SqlState.NOT_SUPPORTED.error(
          "The column %s of the Parquet file %s is %s, which is not supported.",
          source.name(), file, source.leaf().refusal());
    }
    if (!promotes(source.type(), type)) {
      throw SqlState.TYPE_MISMATCH.error(
          "The column %s of the Parquet file %s is %s, which cannot be read as %s.",
          source.name(), file, source.type(), type);
    }
    return new Projection(type, source, children, null);
  }

  /** Whether values that are stored as one type decode as the other. */
  public static boolean promotes(DataType from, DataType to) {
    TypeKind kind = from.kind();
    return switch (to.kind()) {
      case INT, BIGINT -> kind.isInteger() && kind.bits() <= to.kind().bits();
      case DOUBLE -> kind.isFloatingPoint();
      case DECIMAL ->
          kind == TypeKind.DECIMAL
              && from.scale() == to.scale()
              && from.precision() <= to.precision();
      case VARCHAR -> kind == TypeKind.VARCHAR || kind == TypeKind.VARBINARY;
      case VARBINARY -> from.layout() == TypeKind.Layout.BYTES;
      case BINARY -> from.equals(to) || (kind == TypeKind.UUID && to.precision() == 16);
      case UUID -> kind == TypeKind.UUID || from.equals(DataType.binary(16));
      case TIMESTAMP ->
          kind == TypeKind.TIMESTAMP || kind == TypeKind.TIMESTAMPTZ || kind == TypeKind.DATE;
      case TIMESTAMPTZ -> kind == TypeKind.TIMESTAMP || kind == TypeKind.TIMESTAMPTZ;
      case INTERVAL -> kind == TypeKind.STRUCT;
      case NULL, BOOLEAN, REAL, DATE, TIME, STRUCT, LIST, MAP -> kind == to.kind();
    };
  }

  /** The stored type. The source must be a leaf that the file has. */
  StoredType stored() {
    ParquetField field = requireNonNull(source);
    StoredType stored = requireNonNull(field.leaf()).stored();
    return field.type().kind() == TypeKind.DATE && type.kind() == TypeKind.TIMESTAMP
        ? new StoredType(stored.physical(), stored.width(), Conversion.DAYS)
        : stored;
  }
}
