package dev.anabranch.compiler.validate;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import java.util.function.Supplier;

/** Tracks how deeply a statement nests, and enforces the limit. */
public final class Nesting {
  /** The levels that a subquery or view counts for. */
  public static final int QUERY = 4;

  /** Every later pass recurses as deep as the tree, and must fit in an ordinary thread's stack. */
  private static final int LIMIT = 500;

  private int depth;
  private int deepest;

  /** Something that was translated, and the levels that it took. */
  public record Measured<T>(T value, int levels) {}

  public void enter(int levels) {
    Cancellation.current().check();
    depth += levels;
    deepest = Math.max(deepest, depth);
    if (depth > LIMIT) {
      throw SqlState.TOO_COMPLEX.error(
          "The statement is nested too deeply: the limit is %d levels of expressions or joins, or %d of"
              + " subqueries and views.",
          LIMIT, LIMIT / QUERY);
    }
  }

  /** For a part that is translated in one place and used in another. */
  public <T> Measured<T> measure(Supplier<T> translation) {
    int before = deepest;
    deepest = depth;
    Measured<T> measured = new Measured<>(translation.get(), deepest - depth);
    deepest = Math.max(before, deepest);
    return measured;
  }

  /** Counts the part's levels as if it had been translated here. */
  public <T> T place(Measured<T> part) {
    enter(part.levels());
    leave(part.levels());
    return part.value();
  }

  public void leave(int levels) {
    depth -= levels;
  }
}
