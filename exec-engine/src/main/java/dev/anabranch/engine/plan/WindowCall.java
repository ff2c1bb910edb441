package dev.anabranch.engine.plan;

import dev.anabranch.engine.plan.Expr.Column;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A function over a frame of each row's partition. */
public record WindowCall(AggregateCall call, Frame frame, boolean ignoreNulls) {
  void addColumnsRead(Set<Column> read) {
    call.addColumnsRead(read);
    for (Bound bound : List.of(frame.start(), frame.end())) {
      if (bound.value() != null) {
        read.add(bound.value());
      }
    }
  }

  public record Frame(Unit unit, Bound start, Bound end, Exclusion exclusion) {
    /** What a window without a frame clause means. */
    public static final Frame DEFAULT =
        new Frame(
            Unit.RANGE,
            new Bound(Side.UNBOUNDED_PRECEDING, null),
            new Bound(Side.CURRENT_ROW, null),
            Exclusion.NONE);

    /** {@code ROWS UNBOUNDED PRECEDING}. */
    public static final Frame ROWS_SO_FAR =
        new Frame(Unit.ROWS, DEFAULT.start(), DEFAULT.end(), Exclusion.NONE);
  }

  /**
   * One end of a frame.
   *
   * @param value for {@code n PRECEDING} and {@code n FOLLOWING}, an input column. Under {@code
   *     ROWS} and {@code GROUPS} it is n, a {@code BIGINT}. Under {@code RANGE} it is the sort
   *     key's value at that end, already moved by n, in the sort key's type.
   */
  public record Bound(Side side, @Nullable Column value) {}

  public enum Unit {
    ROWS,
    RANGE,
    GROUPS
  }

  public enum Side {
    UNBOUNDED_PRECEDING,
    PRECEDING,
    CURRENT_ROW,
    FOLLOWING,
    UNBOUNDED_FOLLOWING
  }

  public enum Exclusion {
    NONE,
    CURRENT_ROW,
    GROUP,
    TIES
  }
}
