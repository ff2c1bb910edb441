package dev.anabranch.compiler.translate.scope;

import dev.anabranch.compiler.validate.query.NameScope;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan.JoinMethod;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The boundary around a subquery or lateral item, which notes the columns read across it. */
public final class Correlation {
  private final ExpressionScope outside;
  private final Set<Column> columns = new HashSet<>();
  private int crossings;
  private @Nullable NameScope names;

  public Correlation(ExpressionScope outside) {
    this.outside = outside;
  }

  public ExpressionScope outside() {
    return outside;
  }

  NameScope names() {
    if (names == null) {
      names = outside.environment().scopeOf(outside.names());
    }
    return names;
  }

  /** What the query within the boundary sees. */
  public Environment inside() {
    return outside.environment().inside(this);
  }

  /**
   * An outside value as the inside reads it. It is null on rows that never reach the subquery, so
   * that such a row cannot make it fail.
   */
  public Expr carry(Expr value) {
    Expr guard = outside.guard().condition();
    Expr carried =
        guard.equals(Exprs.TRUE) ? outside.finish(value) : outside.column(Guard.only(guard, value));
    Exprs.addColumns(carried, columns);
    crossings++;
    return carried;
  }

  public Set<Column> columns() {
    return columns;
  }

  public int crossings() {
    return crossings;
  }

  /** How to join the inside to the outside's rows. */
  public JoinMethod method() {
    boolean readsRow = !columns.stream().allMatch(outside.environment()::isOuter);
    return readsRow ? JoinMethod.LATERAL : JoinMethod.BUILD_RIGHT;
  }
}
