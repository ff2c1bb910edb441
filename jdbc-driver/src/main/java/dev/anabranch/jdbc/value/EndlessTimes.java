package dev.anabranch.jdbc.value;

import dev.anabranch.storage.type.Infinity;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Vector;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * As with PostgreSQL's driver, the {@code MIN} and {@code MAX} of {@code java.time}'s classes stand
 * for the infinities.
 */
public final class EndlessTimes {
  private record Ends(TypeKind kind, Object min, Object max) {}

  private static final Map<Class<?>, Ends> BY_CLASS =
      Map.of(
          LocalDate.class, new Ends(TypeKind.DATE, LocalDate.MIN, LocalDate.MAX),
          LocalDateTime.class, new Ends(TypeKind.TIMESTAMP, LocalDateTime.MIN, LocalDateTime.MAX),
          Instant.class, new Ends(TypeKind.TIMESTAMPTZ, Instant.MIN, Instant.MAX),
          OffsetDateTime.class,
              new Ends(TypeKind.TIMESTAMPTZ, OffsetDateTime.MIN, OffsetDateTime.MAX));

  private EndlessTimes() {}

  /** Null unless it is one of those. */
  static @Nullable Object toSql(Object value) {
    Ends ends = BY_CLASS.get(value.getClass());
    return ends != null && (value.equals(ends.min()) || value.equals(ends.max()))
        ? Infinity.value(ends.kind(), value.equals(ends.max()) ? 1 : -1)
        : null;
  }

  /** Null unless the value is infinite, and the class has such ends. */
  public static @Nullable Object toJava(Vector flat, int row, Class<?> javaClass) {
    TypeKind kind = flat.type().kind();
    int sign = kind.hasDate() ? Infinity.signOf(kind, flat.longs()[row]) : 0;
    Ends ends = sign == 0 ? null : BY_CLASS.get(javaClass);
    return ends == null ? null : sign > 0 ? ends.max() : ends.min();
  }
}
