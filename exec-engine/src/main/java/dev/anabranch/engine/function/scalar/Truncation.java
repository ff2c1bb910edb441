package dev.anabranch.engine.function.scalar;

import dev.anabranch.engine.function.CalendarUnit;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.function.Kernel;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * {@code date_trunc} for a constant unit, and times whose offset from UTC never changes. Units up
 * to a week are arithmetic. For longer ones, the general kernel runs once for each day.
 */
final class Truncation implements Kernel {
  static final long FIRST_MONDAY = 4 * Micros.PER_DAY;

  /** Nearer the ends of the range, a result may overflow. */
  private static final long SAFE_MICROS = 2_000_000 * Micros.PER_DAY;

  private static final int KEPT_DAYS = 1 << 12;
  private static final int FEWEST_ROWS = 64;

  private final Kernel general;
  private final EvaluationContext context;
  private @Nullable CalendarUnit keptUnit;
  private long keptOffset;
  private long[] days = {};
  private long[] results = {};

  Truncation(Kernel general, EvaluationContext context) {
    this.general = general;
    this.context = context;
  }

  @Override
  public void apply(Vector[] arguments, Vector out) {
    TypeKind kind = out.type().kind();
    ZoneRules rules = (kind == TypeKind.TIMESTAMPTZ ? context.zone() : ZoneOffset.UTC).getRules();
    CalendarUnit unit =
        out.size() >= FEWEST_ROWS
                && arguments[0].encoding() == Vector.Encoding.CONSTANT
                && rules.isFixedOffset()
            ? CalendarUnit.find(Values.getString(arguments[0].values(), 0)).orElse(null)
            : null;
    long scale = kind == TypeKind.DATE ? Micros.PER_DAY : 1;
    if (unit == null || !areSafe(arguments[1].flat().longs(), SAFE_MICROS / scale, out)) {
      general.apply(arguments, out);
      return;
    }
    long offset = rules.getOffset(Instant.EPOCH).getTotalSeconds() * Micros.PER_SECOND;
    if (unit.months() == 0 && kind != TypeKind.DATE) {
      byArithmetic(arguments[1].flat().longs(), unit.micros(), offset - FIRST_MONDAY, out);
    } else {
      forgetUnless(unit, offset);
      byDay(arguments, scale, offset, out);
    }
  }

  private static boolean areSafe(long[] times, long most, Vector out) {
    for (int row = 0, size = out.size(); row < size; row++) {
      if ((times[row] > most || times[row] < -most) && !out.isNull(row)) {
        return false;
      }
    }
    return true;
  }

  private static void byArithmetic(long[] times, long step, long shift, Vector out) {
    long[] truncated = out.longs();
    for (int row = 0, size = out.size(); row < size; row++) {
      truncated[row] = times[row] - Math.floorMod(times[row] + shift, step);
    }
  }

  private void forgetUnless(CalendarUnit unit, long offset) {
    if (unit != keptUnit || offset != keptOffset) {
      keptUnit = unit;
      keptOffset = offset;
      days = new long[KEPT_DAYS];
      results = new long[KEPT_DAYS];
      Arrays.fill(days, Long.MIN_VALUE);
    }
  }

  private void byDay(Vector[] arguments, long scale, long offset, Vector out) {
    long[] times = arguments[1].flat().longs();
    Vector[] one = {arguments[0], new Vector(arguments[1].type())};
    Vector result = new Vector(out.type());
    for (int row = 0, size = out.size(); row < size; row++) {
      if (!out.isNull(row)) {
        long day = Math.floorDiv(times[row] * scale + offset, Micros.PER_DAY);
        int slot = (int) day & (KEPT_DAYS - 1);
        if (days[slot] != day) {
          one[1].reset(1);
          one[1].longs()[0] = times[row];
          result.reset(1);
          general.apply(one, result);
          days[slot] = day;
          results[slot] = result.longs()[0];
        }
        out.longs()[row] = results[slot];
      }
    }
  }
}
