package dev.anabranch.engine.expression;

import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What compiled expressions read besides their input: the outer row of a lateral join, and the
 * parameters of the present run.
 */
public final class Bindings {
  private final @Nullable Bindings outer;
  private final Map<Column, Vector> values = new HashMap<>();

  private @Nullable EvaluationContext run;

  public Bindings() {
    this(null);
  }

  /** Bindings that also see those of an enclosing join. */
  public Bindings(@Nullable Bindings outer) {
    this.outer = outer;
  }

  /** Makes the expressions that were compiled for an earlier run serve this one. */
  public void setRun(EvaluationContext next) {
    run = next;
  }

  /** The context of the present run, or else that which the expressions were compiled with. */
  EvaluationContext runOr(EvaluationContext compiled) {
    return outer != null ? outer.runOr(compiled) : run != null ? run : compiled;
  }

  /** Binds a copy of one row of {@code source}. */
  public void set(Column column, Vector source, int row) {
    Vector value = new Vector(source.type());
    Vectors.append(source, new int[] {row}, 1, value);
    values.put(column, value);
  }

  /** A flat vector of one row, which never changes. */
  public Vector get(Column column) {
    Vector value = values.get(column);
    if (value != null) {
      return value;
    } else if (outer != null) {
      return outer.get(column);
    }
    throw SqlState.INTERNAL.error("The column '%s' is not in its operator's input.", column);
  }
}
