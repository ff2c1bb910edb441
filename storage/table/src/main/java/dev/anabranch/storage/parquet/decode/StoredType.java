package dev.anabranch.storage.parquet.decode;

import dev.anabranch.storage.type.DataType;
import org.apache.parquet.format.Type;

/**
 * How a leaf's values lie in a file.
 *
 * @param width the bytes of a plain value; 0 for booleans and for byte arrays of any length
 */
public record StoredType(Type physical, int width, Conversion conversion) {
  boolean isNumber() {
    return width > 0 && physical != Type.INT96 && physical != Type.FIXED_LEN_BYTE_ARRAY;
  }

  /** A type whose vectors hold the values before their conversion. */
  public DataType rawType() {
    return switch (physical) {
      case BOOLEAN, INT32, INT64 -> DataType.BIGINT;
      case FLOAT, DOUBLE -> DataType.DOUBLE;
      case INT96, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> DataType.VARBINARY;
    };
  }
}
