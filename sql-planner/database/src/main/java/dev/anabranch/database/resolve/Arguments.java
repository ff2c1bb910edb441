package dev.anabranch.database.resolve;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.syntax.Argument;
import dev.anabranch.compiler.syntax.At;
import dev.anabranch.engine.expression.Constants;
import dev.anabranch.engine.function.Coercions;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates the ref names, times and messages in a statement, each of which is a literal or a
 * {@code ?}.
 */
public final class Arguments {
  private final EvaluationContext evaluation;
  private final IntConsumer onUse;

  /** {@code onUse} is told the index of each parameter whose value is read. */
  Arguments(EvaluationContext evaluation, IntConsumer onUse) {
    this.evaluation = evaluation;
    this.onUse = onUse;
  }

  public String text(Argument argument) {
    return (String) as(DataType.VARCHAR, argument);
  }

  public @Nullable String optionalText(@Nullable Argument argument) {
    return argument == null ? null : text(argument);
  }

  /** A time with no offset is in the connection's zone. */
  Instant time(Argument argument) {
    return (Instant) as(DataType.TIMESTAMPTZ, argument);
  }

  public long number(Argument argument) {
    return (Long) as(DataType.BIGINT, argument);
  }

  /** False while a statement is only being described, before its parameters have values. */
  boolean areKnown(At at) {
    Stream<@Nullable Argument> parts =
        at instanceof At.Ref ref
            ? Stream.of(ref.name(), ref.asOf())
            : Stream.of(
                at instanceof At.Snapshot snapshot ? snapshot.id() : ((At.Timestamp) at).time());
    return !evaluation.parameters().isEmpty()
        || parts.noneMatch(Argument.Parameter.class::isInstance);
  }

  private Object as(DataType type, Argument argument) {
    Object value =
        argument instanceof Argument.Text text
            ? text.text()
            : valueOf((Argument.Parameter) argument);
    DataType given = typeOf(value);
    if (given.equals(type)) {
      return value;
    }
    if (!Coercions.canAssign(given, type)) {
      throw SqlState.TYPE_MISMATCH.error(
          "A parameter of type %s was given where %s is needed.", given, type);
    }
    return requireNonNull(
        Constants.evaluate(Exprs.cast(new Expr.Literal(value, given), type), evaluation));
  }

  private Object valueOf(Argument.Parameter parameter) {
    onUse.accept(parameter.index());
    Object value = evaluation.parameters().get(parameter.index());
    if (value == null) {
      throw SqlState.NULL_NOT_ALLOWED.error(
          "Parameter %d is a name, a time or a message, and cannot be null.",
          parameter.index() + 1);
    }
    return value;
  }

  private static DataType typeOf(Object value) {
    if (value instanceof String) {
      return DataType.VARCHAR;
    } else if (value instanceof Long) {
      return DataType.BIGINT;
    } else if (value instanceof Integer) {
      return DataType.INT;
    } else if (value instanceof Instant) {
      return DataType.TIMESTAMPTZ;
    } else if (value instanceof LocalDateTime) {
      return DataType.TIMESTAMP;
    } else if (value instanceof LocalDate) {
      return DataType.DATE;
    }
    throw SqlState.TYPE_MISMATCH.error(
        "A %s cannot stand for a name, a time or a message.", value.getClass().getSimpleName());
  }
}
