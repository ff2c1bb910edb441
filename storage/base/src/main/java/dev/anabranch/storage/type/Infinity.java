package dev.anabranch.storage.type;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/**
 * The dates and timestamps beyond all others. They are the extreme numbers that a file can hold.
 */
public final class Infinity {
  private Infinity() {}

  /** The stored number of {@code infinity}, or with a negative sign of {@code -infinity}. */
  public static long stored(TypeKind kind, int sign) {
    return sign * kind.maxLong();
  }

  /** 1 or -1 if the stored number of a date or timestamp is infinite, and otherwise 0. */
  public static int signOf(TypeKind kind, long stored) {
    return Math.abs(stored) == kind.maxLong() ? Long.signum(stored) : 0;
  }

  /** The same for a value of any type. */
  public static int signOf(Object value) {
    if (value instanceof LocalDate date) {
      return signOf(TypeKind.DATE, date.toEpochDay());
    }
    Instant instant =
        value instanceof LocalDateTime time
            ? time.toInstant(ZoneOffset.UTC)
            : value instanceof Instant own ? own : Instant.EPOCH;
    int sign = Long.signum(instant.getEpochSecond());
    boolean far = Math.abs(instant.getEpochSecond()) >= Long.MAX_VALUE / Micros.PER_SECOND;
    return far && instant.equals(value(TypeKind.TIMESTAMPTZ, sign)) ? sign : 0;
  }

  public static Object value(TypeKind kind, int sign) {
    long stored = stored(kind, sign);
    return kind == TypeKind.DATE
        ? LocalDate.ofEpochDay(stored)
        : kind == TypeKind.TIMESTAMP ? Micros.toDateTime(stored) : Micros.toInstant(stored);
  }
}
