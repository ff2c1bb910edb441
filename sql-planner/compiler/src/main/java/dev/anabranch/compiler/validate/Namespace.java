package dev.anabranch.compiler.validate;

import dev.anabranch.compiler.syntax.At;
import dev.anabranch.compiler.syntax.Locking;
import dev.anabranch.engine.function.SessionCalls;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Plan;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a statement can name. Each method throws the user's error for a name it does not know. */
public interface Namespace {
  /**
   * A table or view.
   *
   * @param name one to three parts, as typed
   * @param at the {@code AT} clause
   */
  Relation relation(List<String> name, @Nullable At at);

  /**
   * The rows of a table function, whose columns keep their names.
   *
   * @param name in lower case
   */
  Plan tableFunction(String name, List<@Nullable Object> arguments, @Nullable At at);

  /**
   * Names the locks that a clause asks for on a table's rows, for {@link SessionCalls#claimRows}.
   * Null if the rows need none.
   */
  default @Nullable String lockRequest(List<String> name, @Nullable At at, Locking clause) {
    return null;
  }

  /** The enum or domain of this name, if there is one. */
  default Optional<DeclaredType> type(List<String> name) {
    return Optional.empty();
  }

  /** The hash of the nearest commit that two refs share. */
  String mergeBase(String left, String right);

  /** The Java value of an expression that reads no column, in this statement. */
  @Nullable Object evaluate(Expr constant);
}
