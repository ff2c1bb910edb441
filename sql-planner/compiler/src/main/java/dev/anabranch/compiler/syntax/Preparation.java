package dev.anabranch.compiler.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The statements about a connection's named statements. */
public sealed interface Preparation extends Syntax {
  @Override
  default <R> R accept(SyntaxVisitor<R> visitor) {
    return visitor.visit(this);
  }

  @Override
  default StatementKind statementKind() {
    return StatementKind.UPDATE;
  }

  /**
   * {@code PREPARE}.
   *
   * @param sql with a {@code ?} in place of each {@code $n}
   * @param numbers the n of each of those
   * @param count how many values it takes
   */
  record Prepare(String name, String sql, List<Integer> numbers, int count)
      implements Preparation {}

  /** {@code values} is the text of each. */
  record Execute(String name, List<String> values) implements Preparation {}

  /** No name means all. */
  record Deallocate(@Nullable String name) implements Preparation {}
}
