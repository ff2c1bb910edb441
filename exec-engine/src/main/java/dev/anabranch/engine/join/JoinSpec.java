package dev.anabranch.engine.join;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan.JoinKind;
import dev.anabranch.storage.error.SqlState;
import java.util.List;

/**
 * A join in terms of its build and probe sides. Each side's columns start with the keys, then the
 * compared columns: the x and y of a mark join for {@code x IN (SELECT y ...)}.
 *
 * @param nullsMatch for each key, whether null equals null
 * @param comparedCount if the mark's test is only equalities, how many; otherwise 0
 * @param test {@code TRUE} unless the join has a mark
 * @param outputs columns of either side, and last the mark if there is one
 */
public record JoinSpec(
    JoinKind kind,
    boolean buildsLeft,
    List<Column> build,
    List<Column> probe,
    List<Boolean> nullsMatch,
    int comparedCount,
    Expr filter,
    Expr test,
    List<Column> outputs) {

  int keyCount() {
    return nullsMatch.size();
  }

  boolean hasFilter() {
    return !filter.equals(Exprs.TRUE);
  }

  boolean hasTest() {
    return !test.equals(Exprs.TRUE);
  }

  private boolean keepsUnmatchedLeft() {
    return kind != JoinKind.INNER && kind != JoinKind.SEMI;
  }

  /** Whether a probe row with no match can appear in the result. */
  public boolean keepsUnmatchedProbe() {
    return buildsLeft ? kind == JoinKind.FULL : keepsUnmatchedLeft();
  }

  /** Whether the join needs a {@link BuildTail}. */
  boolean hasBuildTail() {
    return buildsLeft ? kind != JoinKind.INNER : kind == JoinKind.FULL;
  }

  /** A join of the same columns and conditions that builds its left side. */
  JoinSpec buildingLeft(JoinKind newKind, boolean swapsSides) {
    return new JoinSpec(
        newKind,
        true,
        swapsSides ? probe : build,
        swapsSides ? build : probe,
        nullsMatch,
        comparedCount,
        filter,
        test,
        outputs);
  }

  static RuntimeException secondMatch() {
    return SqlState.CARDINALITY_VIOLATION.error(
        "A subquery that is used as a value returned more than one row. Aggregate it, or add"
            + " LIMIT 1.");
  }
}
