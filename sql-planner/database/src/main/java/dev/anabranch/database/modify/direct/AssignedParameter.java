package dev.anabranch.database.modify.direct;

import dev.anabranch.compiler.validate.Conversions;
import dev.anabranch.compiler.validate.Literals;
import dev.anabranch.compiler.validate.Namespace;
import dev.anabranch.compiler.validate.Target;
import dev.anabranch.database.constraint.EmptyNamespace;
import dev.anabranch.database.constraint.SharedEvaluator;
import dev.anabranch.database.modify.RowExpression;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Subtype;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A {@code ?} that is the whole value of a column. It takes values of any type, and converts each
 * as a literal of that type would be. So a statement needs no plan for each mix of types and nulls.
 */
final class AssignedParameter implements RowExpression {
  private static final int MOST_KEPT_CONVERSIONS = 32;

  private final int index;
  private final String column;
  private final DataType type;
  private final Map<DataType, SharedEvaluator> conversions = new ConcurrentHashMap<>(2);

  AssignedParameter(int index, Target target) {
    this.index = index;
    this.column = target.name();
    this.type = target.type();
  }

  @Override
  public DataType type() {
    return type;
  }

  /** Fails if the value's type cannot be assigned, as binding would, whatever rows there are. */
  void checkType(List<? extends @Nullable Object> parameters, EvaluationContext context) {
    Object value = parameters.get(index);
    if (!fitsAsItIs(value)) {
      conversionFrom(Literals.ofValue(value, new EmptyNamespace(context)).type());
    }
  }

  @Override
  public void appendTo(Vector target, Input input) {
    int first = target.size();
    for (int row = 0; row < input.size(); row = target.size() - first) {
      Object value = input.parameters().get(row).get(index);
      if (fitsAsItIs(value)) {
        Values.add(target, value);
      } else {
        convertRun(target, input, row);
      }
    }
  }

  private boolean fitsAsItIs(@Nullable Object value) {
    if (value == null) {
      return true;
    }
    return (type.form() == Subtype.Form.NONE || type.form() == Subtype.Form.NUMERIC)
        && switch (type.kind()) {
          case BOOLEAN -> value instanceof Boolean;
          case INT -> value instanceof Integer;
          case BIGINT -> value instanceof Long || value instanceof Integer;
          case DOUBLE -> value instanceof Double;
          case DECIMAL ->
              value instanceof BigDecimal number
                  && number.scale() <= type.scale()
                  && (long) number.precision() - number.scale() <= type.wholeDigits();
          case VARCHAR ->
              value instanceof String text
                  && (type.precision() == 0 || text.length() <= type.precision());
          case UUID -> value instanceof UUID;
          case DATE -> value instanceof LocalDate;
          case TIMESTAMP -> value instanceof LocalDateTime && type.precision() == 0;
          case TIMESTAMPTZ -> value instanceof Instant && type.precision() == 0;
          default -> false;
        };
  }

  /** Converts the values from {@code row} on, for as long as they are of one type or null. */
  private void convertRun(Vector target, Input input, int row) {
    Namespace namespace = new EmptyNamespace(input.context());
    Expr.Literal first = Literals.ofValue(input.parameters().get(row).get(index), namespace);
    Vector given = Values.single(first.type(), first.value());
    for (int next = row + 1; next < input.size(); next++) {
      Expr.Literal literal = Literals.ofValue(input.parameters().get(next).get(index), namespace);
      if (literal.value() != null && !literal.type().equals(first.type())) {
        break;
      }
      Values.add(given, literal.value());
    }
    conversionFrom(first.type())
        .appendTo(target, new Batch(new Vector[] {given}, given.size()), input.context());
  }

  private SharedEvaluator conversionFrom(DataType given) {
    SharedEvaluator conversion = conversions.get(given);
    if (conversion == null) {
      Column value = new Column("?", given);
      Target target = new Target(column, type, () -> Exprs.nullOf(type));
      conversion =
          new SharedEvaluator(
              new Conversions(List.of(), null).assign(value, target), List.of(value));
      if (conversions.size() < MOST_KEPT_CONVERSIONS) {
        conversions.put(given, conversion);
      }
    }
    return conversion;
  }
}
