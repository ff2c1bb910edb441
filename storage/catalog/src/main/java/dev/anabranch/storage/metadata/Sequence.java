package dev.anabranch.storage.metadata;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.OptionalLong;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * How a sequence or an identity column counts. How far it has counted is in the log, outside every
 * branch, so that no two branches draw the same value.
 *
 * @param min null for no bound but the type's, and so is {@code max}
 * @param restart where a branch began to count anew, if one did
 * @param always for an identity, whether it refuses values of the user's
 * @param name for an identity, the {@code SEQUENCE NAME} by which a dump sets its counter
 */
public record Sequence(
    long start,
    long step,
    @Nullable Long min,
    @Nullable Long max,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean cycle,
    @Nullable Restart restart,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean always,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String name) {

  /** A counter's state: its last value or, if not {@code called}, its next. */
  public record Position(long value, boolean called) {}

  /** A counter of its own, which other branches know nothing of until they merge it. */
  public record Restart(String counter, Position from) {}

  public static Sequence of(long start, long step) {
    return new Sequence(start, step, null, null, false, null, false, null);
  }

  /** Where its counter is before the first value is drawn. */
  public Position origin() {
    return restart == null ? new Position(start, false) : restart.from();
  }

  /** The log's key of its counter, given that of the one it was created with. */
  public String counterKey(String first) {
    return restart == null ? first : first + "/" + restart.counter();
  }

  public Sequence restartedAt(Position position) {
    return withRestart(new Restart(UUID.randomUUID().toString(), position));
  }

  public Sequence withRestart(@Nullable Restart other) {
    return new Sequence(start, step, min, max, cycle, other, always, name);
  }

  /** For another column, which counts by itself. */
  public Sequence copy() {
    return new Sequence(start, step, min, max, cycle, null, always, null);
  }

  public long lowest() {
    return min == null ? Long.MIN_VALUE : min;
  }

  public long highest() {
    return max == null ? Long.MAX_VALUE : max;
  }

  /** The value that follows; empty if there is none left. */
  public OptionalLong after(Position position) {
    if (!position.called()) {
      boolean inside = position.value() >= lowest() && position.value() <= highest();
      return inside ? OptionalLong.of(position.value()) : wrapped();
    }
    return stepsLeft(position.value()) > 0 ? OptionalLong.of(position.value() + step) : wrapped();
  }

  private OptionalLong wrapped() {
    return cycle ? OptionalLong.of(step > 0 ? lowest() : highest()) : OptionalLong.empty();
  }

  /** How many values follow this one before the bound, or {@code Long.MAX_VALUE} if more. */
  public long stepsLeft(long value) {
    if (step > 0 ? value >= highest() : value <= lowest()) {
      return 0;
    }
    long distance = step > 0 ? highest() - value : value - lowest();
    long steps = Long.divideUnsigned(distance, step > 0 ? step : -step);
    return steps < 0 ? Long.MAX_VALUE : steps;
  }

  /** Whether counting on from {@code position} would repeat a value that {@code other} is past. */
  public boolean isBehind(Position position, Position other) {
    int order = Long.compare(position.value(), other.value()) * Long.signum(step);
    return order < 0 || (order == 0 && other.called() && !position.called());
  }
}
