package dev.anabranch.database.constraint;

import dev.anabranch.engine.expression.Bindings;
import dev.anabranch.engine.expression.Evaluator;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.time.Instant;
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

  private record Compiled(Evaluator evaluator, ZoneId zone) {}

  private final Expr expression;
  private final List<Column> input;
  private final boolean outlivesStatement;
  private final AtomicReference<@Nullable Compiled> idle = new AtomicReference<>();

  public SharedEvaluator(Expr expression, List<Column> input) {
    this.expression = expression;
    this.input = input;
    this.outlivesStatement = !Exprs.contains(expression, SharedEvaluator::needsStatement);
  }

  /** A pattern can take long on one value, so its kernel watches the statement's cancellation. */
  private static boolean needsStatement(Expr part) {
    return Functions.variesByExecution(part)
        || (part instanceof Expr.Call call && call.function().endsWith("like"));
  }

  /** Copies its value for each row to the end of {@code target}. */
  public void appendTo(Vector target, Batch rows, EvaluationContext context) {
    Compiled compiled = idle.getAndSet(null);
    if (compiled == null || !compiled.zone().equals(context.zone())) {
      compiled = compile(outlivesStatement ? withZoneOnly(context) : context);
    }
    Vector result = compiled.evaluator().evaluate(rows)[0];
    Vectors.append(result, target);
    if (outlivesStatement
        && result.retainedBytes() + Batches.retainedBytes(rows.columns()) < MOST_KEPT_BYTES) {
      idle.set(compiled);
    }
  }

  private Compiled compile(EvaluationContext context) {
    return new Compiled(
        Evaluator.compile(List.of(expression), input, context, new Bindings()), context.zone());
  }

  private static EvaluationContext withZoneOnly(EvaluationContext context) {
    return new EvaluationContext(
        context.zone(), Instant.EPOCH, "", "", "", "", List.of(), Cancellation.NEVER);
  }
}
