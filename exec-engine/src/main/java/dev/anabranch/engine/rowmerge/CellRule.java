package dev.anabranch.engine.rowmerge;

import dev.anabranch.engine.plan.Plan;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link KeyedMerge} does with one column, where both sides changed a cell of it.
 *
 * @param repeated the rows in which both sides may have made one and the same change, so that
 *     differences must not be added up
 * @param computed those in which equal values may come of two changes, and are a conflict
 */
public record CellRule(Kind kind, Rows repeated, Rows computed) {
  public static final CellRule PLAIN = new CellRule(Kind.CONFLICT, Rows.NONE, Rows.NONE);

  /** What becomes of two different values. */
  public enum Kind {
    CONFLICT,
    SUM,
    MAX,
    MIN,
    /** The caller computes the cell from the merged row. */
    GENERATED
  }

  /** All rows, none, or those with the keys that a plan gives. Each use needs a new plan. */
  public record Rows(boolean all, @Nullable Supplier<Plan> keys) {
    public static final Rows NONE = new Rows(false, null);
    public static final Rows ALL = new Rows(true, null);
  }
}
