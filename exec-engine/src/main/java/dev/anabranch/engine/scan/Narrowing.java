package dev.anabranch.engine.scan;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Ordering;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.LocalTime;
import org.jspecify.annotations.Nullable;

/** Takes a constant back through a widening cast, to the type of the column that was cast. */
final class Narrowing {
  private static final int INT_DIGITS = 10;
  private static final int BIGINT_DIGITS = 19;

  /** The highest value of a type that is not above some constant, and whether it equals it. */
  record Floor(Object value, boolean exact) {}

  private Narrowing() {}

  /** Whether the cast keeps every value, and so their order. */
  static boolean isLossless(DataType from, DataType to) {
    return switch (to.kind()) {
      case BIGINT -> from.kind() == TypeKind.INT;
      case DOUBLE -> from.kind() == TypeKind.INT || from.kind() == TypeKind.REAL;
      case DECIMAL ->
          (from.kind().isInteger() || from.kind() == TypeKind.DECIMAL)
              && to.scale() >= from.scale()
              && wholeDigits(to) >= wholeDigits(from);
      case TIMESTAMP -> from.kind() == TypeKind.DATE;
      case VARCHAR -> from.kind() == TypeKind.VARCHAR && to.precision() == 0;
      default -> false;
    };
  }

  private static int wholeDigits(DataType type) {
    return switch (type.kind()) {
      case INT -> INT_DIGITS;
      case BIGINT -> BIGINT_DIGITS;
      default -> type.precision() - type.scale();
    };
  }

  /** Null if the constant is outside the type's range. */
  static @Nullable Floor floor(Object constant, DataType type) {
    return switch (type.kind()) {
      case INT, BIGINT, DECIMAL -> floorOfNumber((Number) constant, type);
      case REAL -> {
        double value = ((Number) constant).doubleValue();
        float nearest = (float) value;
        yield new Floor(
            nearest > value ? Math.nextDown(nearest) : nearest,
            Ordering.compare(nearest, value) == 0);
      }
      case DATE ->
          constant instanceof LocalDateTime time
              ? new Floor(time.toLocalDate(), time.toLocalTime().equals(LocalTime.MIDNIGHT))
              : new Floor(constant, true);
      case BINARY ->
          ((byte[]) constant).length == type.precision() ? new Floor(constant, true) : null;
      default -> new Floor(constant, true);
    };
  }

  private static @Nullable Floor floorOfNumber(Number constant, DataType type) {
    BigDecimal value;
    if (constant instanceof BigDecimal decimal) {
      value = decimal;
    } else if (constant instanceof Double real) {
      if (!Double.isFinite(real)) {
        return null;
      }
      value = new BigDecimal(real);
    } else {
      value = BigDecimal.valueOf(constant.longValue());
    }
    BigDecimal floor = value.setScale(type.scale(), RoundingMode.FLOOR);
    boolean exact = floor.compareTo(value) == 0;
    int bits = floor.unscaledValue().bitLength();
    return switch (type.kind()) {
      case INT -> bits < Integer.SIZE ? new Floor(floor.intValue(), exact) : null;
      case BIGINT -> bits < Long.SIZE ? new Floor(floor.longValue(), exact) : null;
      case DECIMAL -> floor.precision() <= type.precision() ? new Floor(floor, exact) : null;
      default -> throw SqlState.unexpected(type.kind());
    };
  }
}
