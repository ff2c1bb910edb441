package dev.anabranch.engine.function.cast;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Interval;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.vector.ValueText;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/** {@code TIME WITH TIME ZONE}, which is stored as text such as {@code 13:45:00.5+05:30}. */
public final class ZonedTimes {
  private static final int FURTHEST_OFFSET = 16 * 3600 - 1;

  private ZonedTimes() {}

  public static OffsetTime of(String stored) {
    return TimeParser.parseZoned(stored, ZoneOffset.UTC);
  }

  public static String text(OffsetTime time) {
    String offset = time.getOffset().getTotalSeconds() == 0 ? "+00" : time.getOffset().getId();
    return ValueText.of(time.toLocalTime(), DataType.TIME, ZoneOffset.UTC)
        + (offset.endsWith(":00") ? offset.substring(0, 3) : offset);
  }

  /** A time of day has no date to tell summer time by, so it goes by today's. */
  public static ZoneOffset offsetNow(ZoneId zone) {
    return checked(zone.getRules().getOffset(Instant.now()));
  }

  static ZoneOffset checked(ZoneOffset offset) {
    if (Math.abs(offset.getTotalSeconds()) > FURTHEST_OFFSET) {
      throw SqlState.INVALID_TIME_ZONE.error(
          "The offset %s is out of range. It must be under 16 hours.", offset);
    }
    return offset;
  }

  /** Since midnight in UTC. It is below zero, or over a day, if the date there is another. */
  public static long utcMicros(OffsetTime time) {
    return Micros.of(time.toLocalTime()) - time.getOffset().getTotalSeconds() * Micros.PER_SECOND;
  }

  /** The earlier instant comes first, and of equal ones that further east. */
  public static byte[] sortKey(String stored) {
    OffsetTime time = of(stored);
    return ByteBuffer.allocate(Long.BYTES + Integer.BYTES)
        .putLong(utcMicros(time) + Micros.PER_DAY)
        .putInt(FURTHEST_OFFSET - time.getOffset().getTotalSeconds())
        .array();
  }

  /** Only the interval's hours, minutes and seconds count. */
  public static String moved(String stored, Interval by, int sign) {
    return text(of(stored).plus(by.micros() % Micros.PER_DAY * sign, ChronoUnit.MICROS));
  }
}
