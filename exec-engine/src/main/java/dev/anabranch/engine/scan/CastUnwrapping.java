package dev.anabranch.engine.scan;

import dev.anabranch.engine.function.Coercions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Infinity;
import dev.anabranch.storage.type.Subtype;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Ordering;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.LocalTime;
import org.jspecify.annotations.Nullable;

/** Unwraps a cast in a comparison: converts the constant back to the column's narrower type. */
public final class CastUnwrapping {

  /** The highest value of a type that is not above some constant, and whether it equals it. */
  public record Floor(Object value, boolean exact) {}

  private CastUnwrapping() {}

  /** The expression below any casts that lose nothing. */
  public static Expr withoutLosslessCasts(Expr expression) {
    return expression instanceof Expr.Cast cast && isLossless(cast.value().type(), cast.type())
        ? withoutLosslessCasts(cast.value())
        : expression;
  }

  /** Whether the cast keeps every value, and so their order. */
  private static boolean isLossless(DataType from, DataType to) {
    return Coercions.isWidening(from, to)
        || (from.kind() == TypeKind.VARCHAR
            && from.form() != Subtype.Form.INET
            && to.equals(DataType.VARCHAR));
  }

  /** Null if the constant is outside the type's range. */
  public static @Nullable Floor floor(Object constant, DataType type) {
    if (type.kind() == TypeKind.BIGINT
        ? constant instanceof Long
        : type.kind() == TypeKind.INT && constant instanceof Integer) {
      return new Floor(constant, true);
    } else if (type.kind().isExact()) {
      return floorOfNumber((Number) constant, type);
    } else if (type.kind() == TypeKind.REAL) {
      double value = ((Number) constant).doubleValue();
      float nearest = (float) value;
      return new Floor(
          nearest > value ? Math.nextDown(nearest) : nearest,
          Ordering.compare(nearest, value) == 0);
    } else if (type.kind() == TypeKind.DATE && constant instanceof LocalDateTime time) {
      return Infinity.signOf(time) != 0
          ? new Floor(Infinity.value(TypeKind.DATE, Infinity.signOf(time)), true)
          : new Floor(time.toLocalDate(), time.toLocalTime().equals(LocalTime.MIDNIGHT));
    }
    // No other type widens, so the constant has the type already.
    boolean fits = type.kind() != TypeKind.BINARY || ((byte[]) constant).length == type.precision();
    return fits ? new Floor(constant, true) : null;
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
    Number narrow = type.exactValue(floor);
    return narrow == null ? null : new Floor(narrow, floor.compareTo(value) == 0);
  }
}
