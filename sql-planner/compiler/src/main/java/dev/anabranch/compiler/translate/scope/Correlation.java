package dev.anabranch.compiler.translate.scope;

import dev.anabranch.compiler.validate.query.NameScope;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan.JoinMethod;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Links a subquery or lateral item to its outer query, and records the outer columns that it reads.
 */
public final class Correlation {
  private final ExpressionScope outside;
  private final Set<Column> columns = new HashSet<>();
  private int referenceCount;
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

  /** The environment of the inner query. */
  public Environment inside() {
    return outside.environment().inside(this);
  }

  /**
   * An outer value for the inner query to read. It is null on rows that never reach the subquery,
   * so that such a row cannot make it fail.
   */
  public Expr outerReference(Expr value) {
    Expr guard = outside.guard().condition();
    Expr reference =
        guard.equals(Exprs.TRUE) ? outside.finish(value) : outside.column(Guard.only(guard, value));
    Exprs.addColumns(reference, columns);
    referenceCount++;
    return reference;
  }

  public Set<Column> columns() {
    return columns;
  }

  public int referenceCount() {
    return referenceCount;
  }

  /** How to join the inner query to the outer rows: laterally if it is correlated with them. */
  public JoinMethod method() {
    boolean readsRow = !columns.stream().allMatch(outside.environment()::isOuter);
    return readsRow ? JoinMethod.LATERAL : JoinMethod.BUILD_RIGHT;
  }
}
