package dev.anabranch.storage.parquet.write;

import dev.anabranch.storage.error.SqlState;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/** A primitive field: one column chunk in each row group. */
record LeafColumn(
    NestedField field,
    SchemaElement element,
    List<String> path,
    int maxDefinition,
    int maxRepetition,
    ColumnMetrics metrics) {

  Type physicalType() {
    return element.getType();
  }

  boolean is(TypeID type) {
    return field.type().typeId() == type;
  }

  boolean isFloatingPoint() {
    return is(TypeID.FLOAT) || is(TypeID.DOUBLE);
  }

  /** Orders two bounds, each in the plain encoding without a length. */
  int compare(byte[] left, byte[] right) {
    return switch (physicalType()) {
      case INT32 -> Integer.compare(read(left).getInt(), read(right).getInt());
      case INT64 -> Long.compare(read(left).getLong(), read(right).getLong());
      case FLOAT -> Float.compare(read(left).getFloat(), read(right).getFloat());
      case DOUBLE -> Double.compare(read(left).getDouble(), read(right).getDouble());
      case BOOLEAN, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY ->
          is(TypeID.DECIMAL) && left[0] != right[0]
              ? Byte.compare(left[0], right[0])
              : Arrays.compareUnsigned(left, right);
      default -> throw SqlState.unexpected(physicalType());
    };
  }

  static ByteBuffer read(byte[] plain) {
    return ByteBuffer.wrap(plain).order(ByteOrder.LITTLE_ENDIAN);
  }
}
