package dev.anabranch.storage.parquet;

import static dev.anabranch.storage.parquet.decode.MalformedException.check;

import dev.anabranch.storage.parquet.decode.Conversion;
import dev.anabranch.storage.parquet.decode.StoredType;
import dev.anabranch.storage.type.DataType;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Maps a Parquet leaf to its SQL type. An unknown or misplaced annotation is ignored. */
final class LeafTypes {
  private static final int UNSIGNED_64_DIGITS = 20;

  record Typed(DataType type, StoredType stored, @Nullable String refusal) {}

  private final SchemaElement element;
  private final LogicalType logical;
  private final @Nullable ConvertedType converted;

  private LeafTypes(SchemaElement element) {
    this.element = element;
    this.logical = element.isSetLogicalType() ? element.getLogicalType() : new LogicalType();
    this.converted = element.getConverted_type();
  }

  static Typed of(SchemaElement element) {
    return new LeafTypes(element).typed();
  }

  private Typed typed() {
    if (logical.isSetUNKNOWN()) {
      return plain(DataType.NULL);
    }
    return switch (element.getType()) {
      case BOOLEAN -> plain(DataType.BOOLEAN);
      case FLOAT -> plain(DataType.REAL);
      case DOUBLE -> plain(DataType.DOUBLE);
      case INT96 -> converted(DataType.TIMESTAMP, Conversion.INT96);
      case INT32 -> isDecimal() ? decimal(Conversion.NONE) : int32();
      case INT64 -> isDecimal() ? decimal(Conversion.NONE) : int64();
      case BYTE_ARRAY ->
          isDecimal()
              ? decimal(Conversion.BIG_ENDIAN_DECIMAL)
              : plain(isText() ? DataType.VARCHAR : DataType.VARBINARY);
      case FIXED_LEN_BYTE_ARRAY -> isDecimal() ? decimal(Conversion.BIG_ENDIAN_DECIMAL) : fixed();
    };
  }

  private Typed int32() {
    if (logical.isSetDATE() || converted == ConvertedType.DATE) {
      return plain(DataType.DATE);
    }
    if (logical.isSetTIME() || converted == ConvertedType.TIME_MILLIS) {
      return converted(DataType.TIME, Conversion.MILLIS);
    }
    return isUnsigned(Integer.SIZE, ConvertedType.UINT_32)
        ? converted(DataType.BIGINT, Conversion.UNSIGNED_32)
        : plain(DataType.INT);
  }

  private Typed int64() {
    if (logical.isSetTIME()) {
      return converted(DataType.TIME, toMicros(logical.getTIME().getUnit()));
    }
    if (logical.isSetTIMESTAMP()) {
      return converted(
          logical.getTIMESTAMP().isIsAdjustedToUTC() ? DataType.TIMESTAMPTZ : DataType.TIMESTAMP,
          toMicros(logical.getTIMESTAMP().getUnit()));
    }
    if (converted == ConvertedType.TIME_MICROS) {
      return plain(DataType.TIME);
    }
    if (converted == ConvertedType.TIMESTAMP_MICROS) {
      return plain(DataType.TIMESTAMPTZ);
    }
    if (converted == ConvertedType.TIMESTAMP_MILLIS) {
      return converted(DataType.TIMESTAMPTZ, Conversion.MILLIS);
    }
    return isUnsigned(Long.SIZE, ConvertedType.UINT_64)
        ? converted(DataType.decimal(UNSIGNED_64_DIGITS, 0), Conversion.UNSIGNED_64)
        : plain(DataType.BIGINT);
  }

  private Typed fixed() {
    if (logical.isSetUUID() && width() == 16) {
      return plain(DataType.UUID);
    }
    return logical.isSetFLOAT16() && width() == 2
        ? converted(DataType.REAL, Conversion.FLOAT16)
        : plain(DataType.binary(width()));
  }

  private Typed decimal(Conversion conversion) {
    int precision =
        logical.isSetDECIMAL() ? logical.getDECIMAL().getPrecision() : element.getPrecision();
    int scale = logical.isSetDECIMAL() ? logical.getDECIMAL().getScale() : element.getScale();
    check(precision > 0 && scale >= 0 && scale <= precision, "a decimal type is impossible");
    if (precision > DataType.MAX_DECIMAL_DIGITS) {
      return new Typed(
          DataType.VARBINARY, stored(Conversion.NONE), "a decimal of " + precision + " digits");
    }
    return converted(DataType.decimal(precision, scale), conversion);
  }

  private static Conversion toMicros(TimeUnit unit) {
    check(unit.isSet(), "a time has an unknown unit");
    return unit.isSetMILLIS()
        ? Conversion.MILLIS
        : unit.isSetNANOS() ? Conversion.NANOS : Conversion.NONE;
  }

  private boolean isDecimal() {
    return logical.isSetDECIMAL() || converted == ConvertedType.DECIMAL;
  }

  private boolean isText() {
    return logical.isSetSTRING()
        || logical.isSetENUM()
        || logical.isSetJSON()
        || converted == ConvertedType.UTF8
        || converted == ConvertedType.ENUM
        || converted == ConvertedType.JSON;
  }

  private boolean isUnsigned(int bits, ConvertedType oldName) {
    return logical.isSetINTEGER()
        ? !logical.getINTEGER().isIsSigned() && logical.getINTEGER().getBitWidth() == bits
        : converted == oldName;
  }

  private Typed plain(DataType type) {
    return converted(type, Conversion.NONE);
  }

  private Typed converted(DataType type, Conversion conversion) {
    return new Typed(type, stored(conversion), null);
  }

  private StoredType stored(Conversion conversion) {
    return new StoredType(element.getType(), width(), conversion);
  }

  private int width() {
    Type physical = element.getType();
    check(
        physical != Type.FIXED_LEN_BYTE_ARRAY || element.getType_length() > 0,
        "a fixed type has no length");
    return switch (physical) {
      case BOOLEAN, BYTE_ARRAY -> 0;
      case INT32, FLOAT -> 4;
      case INT64, DOUBLE -> 8;
      case INT96 -> 12;
      case FIXED_LEN_BYTE_ARRAY -> element.getType_length();
    };
  }
}
