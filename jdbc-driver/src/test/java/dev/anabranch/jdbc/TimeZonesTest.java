package dev.anabranch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.TimeZone;
import java.util.TreeSet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Values at each zone's last changes of the clock, with that zone as the JVM's. */
@Isolated
class TimeZonesTest {
  private static final Instant LATEST = Instant.parse("2025-01-01T00:00:00Z");
  private static final String ECHO =
      """
      SELECT CAST(? AS DATE), CAST(? AS TIME), CAST(? AS TIMESTAMP), CAST(? AS TIMESTAMPTZ),
        CAST(? AS TIMESTAMPTZ), CAST(? AS ARRAY<TIMESTAMPTZ>)[1], CAST(? AS TIMESTAMP)""";

  private final TimeZone original = TimeZone.getDefault();

  @AfterEach
  void restore() {
    TimeZone.setDefault(original);
  }

  @Test
  void noValueShiftsInAnyZone() throws SQLException {
    for (String name : new TreeSet<>(ZoneId.getAvailableZoneIds())) {
      ZoneId zone = ZoneId.of(name);
      TimeZone.setDefault(TimeZone.getTimeZone(zone));
      try (Connection connection = DriverManager.getConnection("jdbc:anabranch:mem:");
          PreparedStatement echo = connection.prepareStatement(ECHO)) {
        check(echo, zone, LATEST, LocalDateTime.parse("1500-02-28T23:59:59.999999"));
        ZoneOffsetTransition change = zone.getRules().previousTransition(LATEST);
        for (int i = 0; i < 2 && change != null; i++) {
          // This wall clock is skipped, and this instant's wall clock shown twice, in turns.
          check(echo, zone, change.getInstant().minusSeconds(1), change.getDateTimeBefore());
          change = zone.getRules().previousTransition(change.getInstant());
        }
      }
    }
  }

  private static void check(
      PreparedStatement echo, ZoneId zone, Instant instant, LocalDateTime wallClock)
      throws SQLException {
    Calendar utc = new GregorianCalendar(TimeZone.getTimeZone("UTC"));
    echo.setObject(1, wallClock.toLocalDate());
    echo.setObject(2, wallClock.toLocalTime());
    echo.setObject(3, wallClock);
    echo.setObject(4, instant.atZone(zone).toOffsetDateTime());
    echo.setTimestamp(5, Timestamp.from(instant));
    echo.setObject(6, List.of(Timestamp.from(instant)));
    echo.setTimestamp(7, Timestamp.from(LATEST), utc);
    try (ResultSet row = echo.executeQuery()) {
      assertThat(row.next()).isTrue();
      assertThat(
              List.of(
                  row.getObject(1, LocalDate.class),
                  row.getObject(2, LocalTime.class),
                  row.getObject(3, LocalDateTime.class),
                  row.getObject(4, OffsetDateTime.class),
                  row.getTimestamp(5).toInstant(),
                  row.getObject(6, Instant.class),
                  row.getString(7),
                  row.getTimestamp(7, utc).toInstant()))
          .as("%s", zone)
          .containsExactly(
              wallClock.toLocalDate(),
              wallClock.toLocalTime(),
              wallClock,
              instant.atZone(zone).toOffsetDateTime(),
              instant,
              instant,
              "2025-01-01 00:00:00",
              LATEST);
    }
  }
}
