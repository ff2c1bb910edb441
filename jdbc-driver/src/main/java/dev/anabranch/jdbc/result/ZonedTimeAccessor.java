package dev.anabranch.jdbc.result;

import dev.anabranch.engine.function.cast.ZonedTimes;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneId;

/** Reads {@code TIME WITH TIME ZONE}. As a local time, it shows the connection's clock. */
final class ZonedTimeAccessor extends Accessor {
  ZonedTimeAccessor(DataType type, ZoneId zone) {
    super(type, zone);
  }

  @Override
  OffsetTime getObject(Vector vector, int row) {
    return ZonedTimes.of(Values.getString(vector, row));
  }

  @Override
  LocalTime getTime(Vector vector, int row) {
    return getObject(vector, row).withOffsetSameInstant(ZonedTimes.offsetNow(zone)).toLocalTime();
  }
}
