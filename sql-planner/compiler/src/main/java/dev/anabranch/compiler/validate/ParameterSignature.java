package dev.anabranch.compiler.validate;

import dev.anabranch.engine.function.Decimals;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Interval;
import dev.anabranch.storage.type.StructValue;
import dev.anabranch.storage.type.TypeKind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The parameter values that a generic plan serves. A plan gives the answer that it would give with
 * the values written as literals, so it needs values of the types that it was bound with.
 *
 * <p>Binding fills it in, and it does not change afterwards.
 */
public final class ParameterSignature {
  private static final Object UNSERVED = new Object();

  /** A kept plan must not hold on to more text than this for a value that it has built in. */
  private static final int LONGEST_KEPT_TEXT = 1000;

  private final @Nullable Rule[] rules;

  /** What a plan needs of one parameter. */
  private interface Rule {
    /** The value as the plan expects it, or {@link #UNSERVED}. */
    @Nullable Object adapt(@Nullable Object value);
  }

  /** The plan has the value built in. It may also read it as the parameter {@code adapted}. */
  private record SameValue(@Nullable Object planned, @Nullable Object adapted) implements Rule {
    @Override
    public @Nullable Object adapt(@Nullable Object value) {
      return Objects.equals(planned, value) ? adapted : UNSERVED;
    }
  }

  private record SameClass(Class<?> planned) implements Rule {
    @Override
    public @Nullable Object adapt(@Nullable Object value) {
      return value != null && value.getClass() == planned ? value : UNSERVED;
    }
  }

  /** A decimal's type goes by its digits, and decides such things as the scale of a quotient. */
  private record SameDigits(DataType planned, boolean orFewer) implements Rule {
    @Override
    public @Nullable Object adapt(@Nullable Object value) {
      if (!(value instanceof BigDecimal)) {
        return UNSERVED;
      }
      Literal literal = Literals.ofScalar(value);
      DataType type = literal.type();
      boolean fewer =
          type.kind() == planned.kind()
              && type.scale() == planned.scale()
              && type.precision() < planned.precision();
      return type.equals(planned) || (orFewer && fewer) ? literal.value() : UNSERVED;
    }
  }

  /** The value goes straight into a column, so null serves, and so does all that fits as it is. */
  private record Fits(DataType column) implements Rule {
    @Override
    public @Nullable Object adapt(@Nullable Object value) {
      if (value == null) {
        return null;
      } else if (value instanceof String text) {
        boolean fits =
            column.isPlainText()
                && (column.precision() == 0 || text.length() <= column.precision());
        return fits ? text : UNSERVED;
      } else if (!isPlain(value)) {
        return UNSERVED;
      }
      Literal literal = Literals.ofScalar(value);
      if (literal.type().equals(column)) {
        return literal.value();
      }
      BigDecimal number = Literals.exactValue(literal);
      Object fitted = number == null ? null : Literals.fit(number, column);
      return fitted == null ? UNSERVED : fitted;
    }
  }

  public ParameterSignature(int parameterCount) {
    this.rules = new Rule[parameterCount];
  }

  /** One that makes every value a literal. */
  public static ParameterSignature ofValues(List<? extends @Nullable Object> values) {
    ParameterSignature signature = new ParameterSignature(values.size());
    for (int i = 0; i < values.size(); i++) {
      signature.inline(i, values.get(i));
    }
    return signature;
  }

  /** The values in the types that the plan expects; null if it does not serve them. */
  public @Nullable List<@Nullable Object> adapt(List<? extends @Nullable Object> values) {
    @Nullable Object[] adapted = new Object[rules.length];
    for (int i = 0; i < adapted.length; i++) {
      Rule rule = rules[i];
      adapted[i] = rule == null ? values.get(i) : rule.adapt(values.get(i));
      if (adapted[i] == UNSERVED) {
        return null;
      }
    }
    return Arrays.asList(adapted);
  }

  /** As {@link #adapt}, for the very values that the plan was bound with. */
  public List<@Nullable Object> adaptPlanned(List<? extends @Nullable Object> values) {
    List<@Nullable Object> adapted = new ArrayList<>(values);
    for (int i = 0; i < rules.length; i++) {
      Rule rule = rules[i];
      if (rule != null) {
        adapted.set(i, rule instanceof SameValue same ? same.adapted() : rule.adapt(values.get(i)));
      }
    }
    return adapted;
  }

  /** Whether a value other than null is built into the plan. */
  public boolean hasInlinedValue() {
    return Arrays.stream(rules)
        .anyMatch(rule -> rule instanceof SameValue same && same.planned() != null);
  }

  /** Whether there are any values that it serves. */
  public boolean isSatisfiable() {
    return Arrays.stream(rules)
        .noneMatch(rule -> rule instanceof SameValue same && same.planned() == UNSERVED);
  }

  /**
   * A parameter of the value's own type; null if the plan must have the value itself.
   *
   * @param compared whether it is only compared, so that a decimal's precision does not matter
   */
  Expr.@Nullable Parameter typed(int index, @Nullable Object value, boolean compared) {
    if (value == null || !isPlain(value)) {
      return null;
    }
    DataType type = Literals.ofScalar(value).type();
    if (!(value instanceof BigDecimal)) {
      return declare(index, type, new SameClass(value.getClass()));
    } else if (compared && type.kind() == TypeKind.DECIMAL) {
      type = DataType.decimal(Math.max(type.precision(), Decimals.LONG_DIGITS), type.scale());
    }
    return declare(index, type, new SameDigits(type, compared));
  }

  /** A parameter of a column's type; null if the value does not fit that as it is. */
  Expr.@Nullable Parameter assigned(int index, @Nullable Object value, DataType column) {
    Rule fits = new Fits(column);
    return fits.adapt(value) == UNSERVED ? null : declare(index, column, fits);
  }

  /** A {@code ?} may be bound twice, as in a {@code WITH} query that is read twice. */
  private Expr.@Nullable Parameter declare(int index, DataType type, Rule rule) {
    if (rules[index] != null && !rule.equals(rules[index])) {
      return null;
    }
    rules[index] = rule;
    return new Expr.Parameter(index, type);
  }

  /** Notes that the plan has this value built in. */
  public void inline(int index, @Nullable Object value) {
    // The caller may change a mutable value, and it would still equal itself.
    boolean keeps =
        !(value instanceof byte[] || isNested(value))
            && !(value instanceof String text && text.length() > LONGEST_KEPT_TEXT);
    Rule earlier = rules[index];
    if (!(earlier instanceof SameValue)) {
      rules[index] =
          new SameValue(keeps ? value : UNSERVED, earlier == null ? value : earlier.adapt(value));
    }
  }

  /** Whether the type says all that binding asks: a date plus an interval depends on its hours. */
  private static boolean isPlain(Object value) {
    return !(isNested(value) || value instanceof Interval);
  }

  private static boolean isNested(@Nullable Object value) {
    return value instanceof List<?> || value instanceof Map<?, ?> || value instanceof StructValue;
  }
}
