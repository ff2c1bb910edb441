package dev.anabranch.engine.relational;

import dev.anabranch.engine.expression.Evaluator;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.hash.Hashing;
import dev.anabranch.engine.operator.Flow;
import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.Source;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Interval;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Ordering;
import dev.anabranch.storage.vector.ValueText;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code generate_series}. Steps of a fixed size are computed in parallel, others one by one. */
public record SeriesOperator(Plan.Series series, OperatorContext context) implements Operator {
  private static final long MORSEL_ROWS = 65_536;
  private static final long MAX_MORSELS = 1 << 20;

  @Override
  public Flow open() {
    DataType type = series.column().type();
    Vector start = value(Exprs.cast(series.start(), type));
    Vector stop = value(Exprs.cast(series.stop(), type));
    Vector step = value(series.step());
    if (start.isNull(0) || stop.isNull(0) || step.isNull(0)) {
      return Flow.EMPTY;
    }
    int direction = Integer.signum(Ordering.compare(step, 0, zero(step.type()), 0));
    if (type.kind() == TypeKind.TIMESTAMP
        && Values.get(step, 0) instanceof Interval fixed
        && fixed.months() == 0
        && Math.abs(fixed.wholeDays()) < Long.MAX_VALUE / Micros.PER_DAY / 2) {
      step = Values.single(DataType.BIGINT, fixed.elapsed());
    }
    if (direction == 0) {
      throw SqlState.INVALID_ARGUMENT.error("The step of generate_series must not be zero.");
    } else if (Ordering.compare(start, 0, stop, 0) * direction > 0) {
      return Flow.EMPTY;
    } else if (isFixedStep(type, step.type())
        && Stream.of(start, stop, step).allMatch(Hashing::isPlainLong)) {
      return Flow.of(arithmetic(start.longs()[0], stop.longs()[0], step.longs()[0]));
    }
    return Flow.of(Source.of(1, morsel -> stepwise(start, stop, direction)));
  }

  /** Its length if its bounds are written out as numbers, and otherwise 1. */
  public double estimatedRows() {
    double steps = (number(series.stop()) - number(series.start())) / number(series.step());
    return Double.isFinite(steps) ? steps + 1 : 1;
  }

  private static double number(Expr bound) {
    return bound instanceof Expr.Literal literal && literal.value() instanceof Number value
        ? value.doubleValue()
        : Double.NaN;
  }

  private static Vector zero(DataType type) {
    Vector zero = new Vector(type);
    zero.reset(1);
    return zero;
  }

  private Vector value(Expr expression) {
    return Values.single(expression.type(), context.constant(expression));
  }

  private static boolean isFixedStep(DataType type, DataType step) {
    if (type.kind().isInteger()) {
      return step.kind().isInteger();
    }
    return switch (type.kind()) {
      case DECIMAL -> step.kind() == TypeKind.DECIMAL && step.scale() == type.scale();
      case TIMESTAMP -> step.kind() == TypeKind.BIGINT;
      default -> false;
    };
  }

  private Source arithmetic(long start, long stop, long step) {
    long steps =
        step > 0
            ? Long.divideUnsigned(stop - start, step)
            : Long.divideUnsigned(start - stop, -step);
    // Cap the count: nobody could read to the end of a longer series.
    long count = steps < 0 || steps >= Long.MAX_VALUE / 2 ? Long.MAX_VALUE / 2 : steps + 1;
    long morselRows = Math.max(MORSEL_ROWS, count / MAX_MORSELS);
    return Source.of(
        (int) ((count - 1) / morselRows + 1),
        morsel ->
            new BatchStream() {
              private final Vector values = new Vector(series.column().type());
              private final long end = Math.min(count, (morsel + 1) * morselRows);
              private long position = morsel * morselRows;

              @Override
              public @Nullable Batch next() {
                int rows = (int) Math.min(context.batchRows(), end - position);
                values.reset(rows);
                long[] longs = values.longs();
                long first = start + position * step;
                for (int row = 0; row < rows; row++) {
                  longs[row] = first + row * step;
                }
                position += rows;
                return rows == 0 ? null : new Batch(new Vector[] {values}, rows);
              }
            });
  }

  private BatchStream stepwise(Vector start, Vector stop, int direction) {
    Column column = series.column();
    Expr sum = Exprs.cast(Functions.call("+", column, series.step()), column.type());
    Evaluator successor = context.evaluator(List.of(sum), List.of(column));
    Vector values = new Vector(column.type());
    return new BatchStream() {
      private @Nullable Vector current = start;

      @Override
      public @Nullable Batch next() {
        values.reset(0);
        while (current != null && values.size() < context.batchRows()) {
          Vectors.append(current, values);
          current = after(current);
        }
        return values.size() == 0 ? null : new Batch(new Vector[] {values}, values.size());
      }

      private @Nullable Vector after(Vector value) {
        if (Ordering.compare(value, 0, stop, 0) == 0) {
          return null;
        }
        Vector next;
        try {
          next = successor.evaluate(new Batch(new Vector[] {value}, 1))[0];
        } catch (AnabranchException e) {
          if (e.state() == SqlState.OVERFLOW || e.state() == SqlState.DATETIME_OVERFLOW) {
            return null; // What its type cannot hold is past the stop.
          }
          throw e;
        }
        if (Ordering.compare(next, 0, value, 0) * direction <= 0) {
          throw SqlState.INVALID_ARGUMENT.error(
              "The step of generate_series is too small to move on from %s.",
              String.valueOf(ValueText.of(value, 0, context.evaluation().zone())));
        }
        return Ordering.compare(next, 0, stop, 0) * direction > 0 ? null : Vectors.copyOf(next);
      }
    };
  }
}
