package dev.anabranch.storage.type;

import dev.anabranch.storage.error.SqlState;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/** Converts between {@code java.time} and the microseconds that times are stored as. */
public final class Micros {
  public static final long PER_SECOND = 1_000_000;
  public static final long PER_DAY = 86_400 * PER_SECOND;

  /**
   * Julian day 0, in 4714 BC. It is PostgreSQL's first, and the first that text or a sum may give.
   */
  public static final long FIRST_DAY = -2_440_588;

  private Micros() {}

  public static long of(LocalTime time) {
    return time.toNanoOfDay() / 1000;
  }

  public static long of(LocalDateTime time) {
    return of(time.toInstant(ZoneOffset.UTC));
  }

  public static long of(Instant instant) {
    return of(instant.getEpochSecond(), instant.getNano(), instant);
  }

  public static long of(Duration duration) {
    return of(duration.toSeconds(), duration.toNanosPart(), duration);
  }

  private static long of(long seconds, int nanos, Object value) {
    try {
      // The whole seconds alone of the earliest time would overflow.
      int borrow = seconds < 0 ? 1 : 0;
      return Math.addExact(
          Math.multiplyExact(seconds + borrow, PER_SECOND), nanos / 1000 - borrow * PER_SECOND);
    } catch (ArithmeticException e) {
      throw SqlState.DATETIME_OVERFLOW.error(e, "The time %s is out of range.", value);
    }
  }

  public static LocalTime toTime(long micros) {
    return LocalTime.ofNanoOfDay(micros * 1000);
  }

  public static LocalDateTime toDateTime(long micros) {
    int nanos = (int) Math.floorMod(micros, PER_SECOND) * 1000;
    return LocalDateTime.ofEpochSecond(Math.floorDiv(micros, PER_SECOND), nanos, ZoneOffset.UTC);
  }

  public static Instant toInstant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }

  public static Duration toDuration(long micros) {
    return Duration.of(micros, ChronoUnit.MICROS);
  }
}
