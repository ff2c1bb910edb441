package dev.anabranch.engine.function;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.Names;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A unit of time, which is either so many months or so many microseconds. */
public enum CalendarUnit {
  MICROSECOND(0, 1, "us usec"),
  MILLISECOND(0, 1000, "ms msec"),
  SECOND(0, Micros.PER_SECOND, "s sec"),
  MINUTE(0, 60 * Micros.PER_SECOND, "m min"),
  HOUR(0, 3600 * Micros.PER_SECOND, "h hr"),
  DAY(0, Micros.PER_DAY, "d"),
  WEEK(0, 7 * Micros.PER_DAY, "w"),
  MONTH(1, 0, "mon"),
  QUARTER(3, 0, "qtr"),
  YEAR(12, 0, "y yr"),
  DECADE(120, 0, "dec"),
  CENTURY(1200, 0, "centuries"),
  MILLENNIUM(12_000, 0, "millennia");

  private static final Map<String, CalendarUnit> BY_NAME = new HashMap<>();

  static {
    for (CalendarUnit unit : values()) {
      for (String name : (Names.fold(unit.name()) + " " + unit.shortNames).split(" ", -1)) {
        BY_NAME.put(name, unit);
        BY_NAME.putIfAbsent(name + "s", unit);
      }
    }
  }

  private final int months;
  private final long micros;
  private final String shortNames;

  CalendarUnit(int months, long micros, String shortNames) {
    this.months = months;
    this.micros = micros;
    this.shortNames = shortNames;
  }

  public static Optional<CalendarUnit> find(String name) {
    return Optional.ofNullable(BY_NAME.get(Names.fold(name)));
  }

  public static CalendarUnit of(String name) {
    return find(name)
        .orElseThrow(
            () ->
                SqlState.INVALID_ARGUMENT.error(
                    "'%s' is not a unit of time. Use one of %s.",
                    Failures.shorten(name), Names.fold(Arrays.toString(values()))));
  }

  public int months() {
    return months;
  }

  public long micros() {
    return micros;
  }
}
