package dev.anabranch.compiler.validate;

import dev.anabranch.compiler.validate.ResultColumn.Origin;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.type.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A plan's column under the name that SQL knows it by.
 *
 * @param hidden whether {@code *} leaves it out
 */
public record NamedColumn(
    String name, Column column, boolean nullable, @Nullable Origin origin, boolean hidden) {
  /** A computed column, which may hold nulls. */
  public static NamedColumn of(Column column) {
    return new NamedColumn(column.name(), column, true, null, false);
  }

  public NamedColumn renamed(String newName) {
    return new NamedColumn(newName, column, nullable, origin, hidden);
  }

  public NamedColumn heldIn(Column other) {
    return new NamedColumn(name, other, nullable, origin, hidden);
  }

  NamedColumn orNull() {
    return new NamedColumn(name, column, true, origin, hidden);
  }

  public DataType type() {
    return column.type();
  }

  public boolean isCalled(String typed) {
    return name.equalsIgnoreCase(typed);
  }
}
