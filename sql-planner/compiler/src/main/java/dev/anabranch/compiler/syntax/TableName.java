package dev.anabranch.compiler.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The name of a table, view or check that a statement is about, and its {@code AT} clause. */
public record TableName(List<String> parts, @Nullable At at) {
  public String simpleName() {
    return parts.get(parts.size() - 1);
  }

  @Override
  public String toString() {
    return String.join(".", parts);
  }
}
