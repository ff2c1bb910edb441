package dev.anabranch.database.constraint;

import dev.anabranch.engine.expression.Bindings;
import dev.anabranch.engine.expression.Evaluator;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Computes one expression for any number of statements and threads, and keeps it compiled between
 * small inputs.
 */
public final class SharedEvaluator {
  /** An evaluator holds on to its last input and result, so one that saw more is let go. */
  private static final int MOST_KEPT_BYTES = 4096;

  private record Compiled(Evaluator evaluator, Bindings bindings, ZoneId zone) {}

  private final Expr expression;
  private final List<Column> input;
  private final AtomicReference<@Nullable Compiled> idle = new AtomicReference<>();

  public SharedEvaluator(Expr expression, List<Column> input) {
    this.expression = expression;
    this.input = input;
  }

  DataType type() {
    return expression.type();
  }

  /** Copies its value for each row to the end of {@code target}. It reads no parameter. */
  public void appendTo(Vector target, Batch rows, EvaluationContext context) {
    EvaluationContext run = context.withParameters(List.of());
    Compiled compiled = idle.getAndSet(null);
    if (compiled == null || !compiled.zone().equals(run.zone())) {
      Bindings bindings = new Bindings();
      compiled =
          new Compiled(
              Evaluator.compile(List.of(expression), input, run, bindings), bindings, run.zone());
    }
    compiled.bindings().setRun(run);
    Vector result = compiled.evaluator().evaluate(rows)[0];
    Vectors.append(result, target);
    if (result.retainedBytes() + Batches.retainedBytes(rows.columns()) < MOST_KEPT_BYTES) {
      idle.set(compiled);
    }
  }
}
