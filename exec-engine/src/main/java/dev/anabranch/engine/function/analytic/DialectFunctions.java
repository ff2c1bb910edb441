package dev.anabranch.engine.function.analytic;

import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.Row;
import dev.anabranch.engine.function.cast.TimeParser;
import dev.anabranch.storage.error.SqlState;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.List;

/** Everyday functions of Spark, Trino, Snowflake and DuckDB that PostgreSQL lacks. */
public final class DialectFunctions {
  private DialectFunctions() {}

  public static Family family() {
    Family family = new Family("From other dialects");
    Strftime.declare(family);
    TimeBuckets.declare(family);
    family
        .scalar(
            "add_months",
            "Adds n months, as `+ INTERVAL n MONTH` does. Unlike in Snowflake, the last day of a short month does not move to the last of a longer one.")
        .shows("add_months(DATE '2024-01-31', 1)", "2024-02-29")
        .row(
            "date, bigint -> date", row -> row.value(0, LocalDate.class).plusMonths(row.integer(1)))
        .row(
            "timestamp, bigint -> timestamp",
            row -> row.value(0, LocalDateTime.class).plusMonths(row.integer(1)))
        .row("timestamptz, bigint -> timestamptz", DialectFunctions::addMonthsInZone);
    family
        .scalar(
            "convert_timezone",
            "A local time of the first zone, or an instant, as local time in the last zone.")
        .shows(
            "convert_timezone('UTC', 'Asia/Seoul', TIMESTAMP '2024-01-01 00:00:00')",
            "2024-01-01 09:00:00")
        .row(
            "varchar, varchar, timestamp -> timestamp",
            row ->
                LocalDateTime.ofInstant(
                    TimeParser.instant(row.value(2, LocalDateTime.class), zone(row, 0)),
                    zone(row, 1)))
        .row(
            "varchar, timestamptz -> timestamp",
            row -> LocalDateTime.ofInstant(row.value(1, Instant.class), zone(row, 0)));
    family
        .scalar(
            "sha2", "The SHA-2 digest in hex, of 224, 256, 384 or 512 bits. The default is 256.")
        .shows("left(sha2('abc', 256), 8)", "ba7816bf")
        .row("varchar, bigint? -> varchar", DialectFunctions::sha2)
        .row("varbinary, bigint? -> varchar", DialectFunctions::sha2);
    JsonCast.declare(family);
    SampleFunctions.declare(family);
    return family;
  }

  private static Instant addMonthsInZone(Row row) {
    ZoneId zone = row.context().zone();
    return TimeParser.instant(
        LocalDateTime.ofInstant(row.value(0, Instant.class), zone).plusMonths(row.integer(1)),
        zone);
  }

  private static ZoneId zone(Row row, int index) {
    return TimeParser.zone(row.string(index));
  }

  private static String sha2(Row row) {
    long bits = row.integer(1, 0);
    if (!List.of(0L, 224L, 256L, 384L, 512L).contains(bits)) {
      throw SqlState.INVALID_ARGUMENT.error("sha2 takes 224, 256, 384 or 512 bits, not %d.", bits);
    }
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-" + (bits == 0 ? 256 : bits));
      return HexFormat.of().formatHex(digest.digest(row.bytes(0)));
    } catch (NoSuchAlgorithmException e) {
      throw SqlState.NOT_SUPPORTED.error(e, "This JVM has no SHA-%d.", bits);
    }
  }
}
