package dev.anabranch.engine.function.cast;

import dev.anabranch.engine.function.Decimals;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.TypeKind;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;

/** Rounds times to a declared precision. */
final class TimePlaces {
  /** PostgreSQL counts from the year 2000, and rounds a half away from there. */
  private static final long ORIGIN = 10_957 * Micros.PER_DAY;

  private TimePlaces() {}

  /** A time with no later one to round to, such as 23:59:59.9, is rounded down. */
  static long rounded(long micros, DataType type) {
    boolean ofDay = type.kind() == TypeKind.TIME;
    long unit = Decimals.powerOfTen(type.precision());
    if (Math.abs(micros) > Long.MAX_VALUE - unit) {
      return micros;
    }
    long excess = Math.floorMod(micros, unit);
    boolean up = 2 * excess > unit || (2 * excess == unit && (ofDay || micros > ORIGIN));
    return micros - excess + (up && !(ofDay && micros + unit > Micros.PER_DAY) ? unit : 0);
  }

  static Object rounded(Object time, DataType type) {
    if (type.precision() == 0) {
      return time;
    } else if (time instanceof LocalTime ofDay) {
      return Micros.toTime(rounded(Micros.of(ofDay), type));
    }
    return time instanceof Instant instant
        ? Micros.toInstant(rounded(Micros.of(instant), type))
        : Micros.toDateTime(rounded(Micros.of((LocalDateTime) time), type));
  }
}
