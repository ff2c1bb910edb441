package dev.anabranch.planner.validate;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.planner.parse.At;
import dev.anabranch.storage.source.RowSource;
import java.util.List;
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
   * The rows of a table function.
   *
   * @param name in lower case
   */
  RowSource tableFunction(String name, List<@Nullable Object> arguments, @Nullable At at);

  /** The Java value of an expression that reads no column, in this statement. */
  @Nullable Object evaluate(Expr constant);
}
