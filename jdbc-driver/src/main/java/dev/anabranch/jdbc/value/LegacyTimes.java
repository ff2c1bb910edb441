package dev.anabranch.jdbc.value;

import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.GregorianCalendar;
import org.jspecify.annotations.Nullable;

/**
 * Converts local dates and times to and from {@code java.sql}'s classes. It copies field by field,
 * because those use the Julian calendar before 1582. A null calendar means the JVM's zone.
 */
public final class LegacyTimes {
  private static final int NANOS_PER_MILLI = 1_000_000;

  private LegacyTimes() {}

  public static Date date(LocalDate date, @Nullable Calendar zone) {
    return new Date(millis(date.atStartOfDay(), zone));
  }

  public static Time time(LocalTime time, @Nullable Calendar zone) {
    return new Time(millis(time.atDate(LocalDate.EPOCH), zone));
  }

  public static Timestamp timestamp(LocalDateTime time, @Nullable Calendar zone) {
    Timestamp timestamp = new Timestamp(millis(time, zone));
    timestamp.setNanos(time.get(ChronoField.NANO_OF_SECOND));
    return timestamp;
  }

  public static LocalDateTime wallClock(java.util.Date time, @Nullable Calendar zone) {
    Calendar fields = calendar(zone);
    fields.setTimeInMillis(time.getTime());
    int year = fields.get(Calendar.YEAR);
    // A Julian leap day that the ISO calendar lacks becomes the 1st of March.
    return LocalDate.of(
            fields.get(Calendar.ERA) == GregorianCalendar.AD ? year : 1 - year,
            fields.get(Calendar.MONTH) + 1,
            1)
        .plusDays(fields.get(Calendar.DAY_OF_MONTH) - 1)
        .atTime(
            fields.get(Calendar.HOUR_OF_DAY),
            fields.get(Calendar.MINUTE),
            fields.get(Calendar.SECOND),
            time instanceof Timestamp exact
                ? exact.toInstant().get(ChronoField.NANO_OF_SECOND)
                : fields.get(Calendar.MILLISECOND) * NANOS_PER_MILLI);
  }

  private static long millis(LocalDateTime time, @Nullable Calendar zone) {
    Calendar fields = calendar(zone);
    fields.clear();
    // A lenient calendar takes year 0 as 1 BC, as ISO does.
    fields.set(
        time.getYear(),
        time.getMonthValue() - 1,
        time.getDayOfMonth(),
        time.getHour(),
        time.getMinute(),
        time.getSecond());
    return fields.getTimeInMillis() + time.getNano() / NANOS_PER_MILLI;
  }

  private static Calendar calendar(@Nullable Calendar zone) {
    return zone == null ? new GregorianCalendar() : new GregorianCalendar(zone.getTimeZone());
  }
}
