package dev.anabranch.planner.validate;

import dev.anabranch.storage.error.SqlState;

/** How deep a statement's tree is at the place being read. */
public final class Nesting {
  /** The levels that a subquery or view counts for. */
  public static final int QUERY = 4;

  /** Every later pass recurses as deep as the tree, and must fit in an ordinary thread's stack. */
  private static final int LIMIT = 500;

  private int depth;

  public void enter(int levels) {
    depth += levels;
    if (depth > LIMIT) {
      throw SqlState.TOO_COMPLEX.error(
          "The statement is nested too deeply: the limit is %d levels of expressions or joins, or %d of"
              + " subqueries and views.",
          LIMIT, LIMIT / QUERY);
    }
  }

  public void leave(int levels) {
    depth -= levels;
  }
}
