package dev.anabranch.compiler.validate;

import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.Coercions;
import dev.anabranch.engine.function.Declaration;
import dev.anabranch.engine.function.operator.DeclaredOrder;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Subtype;
import dev.anabranch.storage.type.TypeFamily;
import dev.anabranch.storage.type.TypeKind;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Converts one statement's values to the types that their contexts need, its {@code ?}s included.
 */
public final class Conversions {
  private static final Set<String> ORDERINGS = Set.of("<", "<=", ">", ">=");
  private final List<? extends @Nullable Object> parameterValues;
  private final Map<Integer, DataType> parameterTypes = new HashMap<>();

  private final @Nullable ParameterSignature signature;
  private boolean inlinesAll;

  /**
   * With a {@code signature}, a known value stays a parameter wherever binding needs only its type.
   */
  public Conversions(
      List<? extends @Nullable Object> parameterValues, @Nullable ParameterSignature signature) {
    this.parameterValues = parameterValues;
    this.signature = signature;
  }

  /** A literal or a typed parameter if the value is known; otherwise an untyped parameter. */
  public Expr parameter(int index, Namespace namespace) {
    return parameter(index, false, namespace);
  }

  /** A {@code ?} that is a whole operand of a comparison. */
  public Expr comparedParameter(int index, Namespace namespace) {
    return parameter(index, true, namespace);
  }

  private Expr parameter(int index, boolean compared, Namespace namespace) {
    if (index >= parameterValues.size()) {
      return new Expr.Parameter(index, DataType.NULL);
    }
    Object value = parameterValues.get(index);
    if (signature != null) {
      Expr typed = inlinesAll ? null : signature.typed(index, value, compared);
      if (typed != null) {
        return typed;
      }
      signature.inline(index, value);
    }
    return Literals.ofValue(value, namespace);
  }

  /** A {@code ?} that is the whole value of a column. */
  public Expr assignedParameter(int index, Target target, Namespace namespace) {
    Expr fitting =
        signature == null || inlinesAll
            ? null
            : signature.assigned(index, parameterValues.get(index), target.type());
    return fitting != null ? fitting : assign(parameter(index, namespace), target);
  }

  /** Whether it is a {@code ?} whose value is known, and was left out to keep the plan generic. */
  public boolean isGeneric(Expr value) {
    return signature != null && value instanceof Expr.Parameter;
  }

  /**
   * A generic parameter as a literal, and anything else unchanged. All code that treats a literal
   * by its value must ask through this, which ties the plan to that value.
   */
  public Expr inline(Expr value) {
    if (signature == null || !(value instanceof Expr.Parameter parameter)) {
      return value;
    }
    Object given = requireNonNull(parameterValues.get(parameter.index()));
    signature.inline(parameter.index(), given);
    return Literals.ofScalar(given);
  }

  public Expr inlineText(Expr value) {
    return value.type().kind() == TypeKind.VARCHAR ? inline(value) : value;
  }

  /** Every {@code ?} from here on becomes a literal. */
  public void inlineAll() {
    inlinesAll = true;
  }

  /** Constant text parsed as a number; any other expression unchanged. */
  public Expr asNumber(Expr value) {
    return Literals.asNumber(inlineText(value));
  }

  public DataType parameterType(int index) {
    return parameterTypes.getOrDefault(index, DataType.VARCHAR);
  }

  public static boolean isUntypedParameter(Expr value) {
    return value instanceof Expr.Parameter && value.type().kind() == TypeKind.NULL;
  }

  /** Gives this type to an untyped {@code ?}, and returns anything else unchanged. */
  public Expr inferParameter(Expr value, DataType type) {
    if (!isUntypedParameter(value)) {
      return value;
    }
    int index = ((Expr.Parameter) value).index();
    boolean text = type.kind() == TypeKind.NULL || type.kind() == TypeKind.VARCHAR;
    parameterTypes.putIfAbsent(
        index, text ? DataType.VARCHAR : type.kind().isExact() ? type : type.unrestricted());
    return new Expr.Parameter(index, parameterType(index));
  }

  /** Makes an untyped {@code ?} a {@code VARCHAR}, where the context implies no type. */
  public Expr withDefaultType(Expr value) {
    return inferParameter(value, DataType.VARCHAR);
  }

  /** A conversion that the caller knows to be allowed. */
  public Expr convert(Expr value, DataType type) {
    return convert(value, type, Expr.Cast.Mode.EXPLICIT);
  }

  private Expr convert(Expr given, DataType type, Expr.Cast.Mode mode) {
    Expr value = inferParameter(given, type);
    if (value.type().equals(type)) {
      return value;
    }
    if (value instanceof Literal literal) {
      BigDecimal number = Literals.exactValue(literal);
      Object same = number == null ? null : Literals.fit(number, type);
      if (literal.value() instanceof String text
          && type.isPlainText()
          && !literal.type().isEncoded()
          && (type.precision() == 0 || text.length() <= type.precision())) {
        same = text;
      }
      if (same != null || literal.value() == null) {
        return new Literal(same, type);
      } else if (type.kind().family() == TypeFamily.DATETIME && RelativeTimes.isOne(literal)) {
        return convert(RelativeTimes.valueOf(literal), type, mode);
      }
    }
    return new Expr.Cast(value, type, mode);
  }

  public Expr cast(Expr value, DataType type, Expr.Cast.Mode mode) {
    if (!Coercions.canCast(value.type(), type)) {
      throw SqlState.CANNOT_CAST.error("%s cannot be cast to %s.", value.type(), type);
    }
    return convert(value, type, mode);
  }

  public Expr assign(Expr value, Target target) {
    if (!Coercions.canAssign(value.type(), target.type())) {
      throw SqlState.TYPE_MISMATCH.error(
          "The column '%s' is %s, but the value is %s. Use a CAST.",
          target.name(), target.type(), value.type());
    }
    return convert(value, target.type(), Expr.Cast.Mode.ASSIGNMENT);
  }

  /** The value as a condition of {@code place}. */
  public Expr condition(Expr value, String place) {
    TypeKind kind = value.type().kind();
    boolean textLiteral =
        kind == TypeKind.VARCHAR && (value instanceof Literal || isGeneric(value));
    if (kind != TypeKind.BOOLEAN && kind != TypeKind.NULL && !textLiteral) {
      throw SqlState.TYPE_MISMATCH.error(
          "%s needs a BOOLEAN, not %s. Compare the value with something.", place, value.type());
    }
    return convert(value, DataType.BOOLEAN);
  }

  /** The values in their common type, as the results of {@code place}. */
  public List<Expr> unify(List<Expr> given, String place) {
    List<Expr> values =
        coerceTextToMatch(
            coerceTextToNumber(given),
            type ->
                type.isJson() || type.form() == Subtype.Form.ENUM || type.kind() == TypeKind.LIST);
    DataType type = DataType.NULL;
    boolean waiting = false;
    for (Expr value : values) {
      type = common(type, value.type(), place);
      waiting |= isUntypedParameter(value);
    }
    DataType common = waiting && type.kind() == TypeKind.NULL ? DataType.VARCHAR : type;
    return values.stream().map(value -> convert(value, common)).toList();
  }

  public static DataType common(DataType left, DataType right, String place) {
    DataType common = Coercions.common(left, right);
    if (common == null) {
      throw SqlState.TYPE_MISMATCH.error(
          "%s cannot mix %s and %s. Cast one of them.", place, left, right);
    }
    return common;
  }

  /**
   * If one value is a number, parses text literals as numbers, so that no cast drops their digits.
   */
  public List<Expr> coerceTextToNumber(List<Expr> values) {
    boolean number = false;
    boolean text = false;
    for (Expr value : values) {
      number |= value.type().kind().isNumeric();
      text |= value.type().kind() == TypeKind.VARCHAR;
    }
    return number && text ? values.stream().map(this::asNumber).toList() : values;
  }

  /** If one value has such a type, casts the text literals to that type. */
  public List<Expr> coerceTextToMatch(List<Expr> values, Predicate<DataType> such) {
    for (Expr model : values) {
      if (such.test(model.type())) {
        return values.stream()
            .map(
                value -> isText(value) ? cast(value, model.type(), Expr.Cast.Mode.EXPLICIT) : value)
            .toList();
      }
    }
    return values;
  }

  /** Whether it is text that was written as a literal or given for a {@code ?}. */
  public boolean isText(Expr value) {
    return !value.type().isEncoded()
        && ((value instanceof Literal literal && literal.value() instanceof String)
            || (isGeneric(value) && value.type().kind() == TypeKind.VARCHAR));
  }

  /** A call of a scalar function. */
  public Expr call(String function, List<Expr> arguments) {
    for (Expr argument : arguments) {
      if (isUntypedParameter(argument)) {
        List<DataType> wanted = Functions.resolve(function, types(arguments)).argumentTypes();
        return Functions.call(
            function,
            IntStream.range(0, wanted.size())
                .mapToObj(i -> inferParameter(arguments.get(i), wanted.get(i)))
                .toList());
      }
    }
    boolean typedByValue =
        signature != null && Functions.find(function).filter(Declaration::isRefined).isPresent();
    return Functions.call(function, typedByValue ? inlineOptions(arguments) : arguments);
  }

  /** The places of {@code round(x, ?)} decide its type. */
  private List<Expr> inlineOptions(List<Expr> arguments) {
    return IntStream.range(0, arguments.size())
        .mapToObj(i -> i == 0 ? arguments.get(i) : inline(arguments.get(i)))
        .toList();
  }

  /** A comparison or arithmetic, where an untyped operand takes the type of the other. */
  public Expr operator(String operator, Expr left, Expr right) {
    boolean comparison = !"+-*/%".contains(operator);
    Expr first =
        comparison || right.type().kind().isNumeric() ? inferParameter(left, right.type()) : left;
    Expr second =
        comparison || left.type().kind().isNumeric() ? inferParameter(right, first.type()) : right;
    List<Expr> values =
        coerceTextToMatch(
            coerceTextToNumber(List.of(first, second)),
            type ->
                type.kind() == TypeKind.LIST
                    || (comparison && type.hasOwnOrder() && !type.isEncoded()));
    values = List.of(beside(values.get(0), values.get(1)), beside(values.get(1), values.get(0)));
    if (ORDERINGS.contains(operator)
        && values.stream().anyMatch(value -> DeclaredOrder.appliesTo(value.type()))) {
      DataType ordered = values.get(DeclaredOrder.appliesTo(values.get(0).type()) ? 0 : 1).type();
      DataType type =
          ordered.isEncoded()
              ? Functions.resolve(operator, types(values)).argumentTypes().get(0).withPrecision(0)
              : ordered;
      values =
          values.stream()
              .map(value -> sortKey(cast(value, type, Expr.Cast.Mode.EXPLICIT)))
              .toList();
    }
    return call(operator, values);
  }

  /**
   * Text as it reads beside the other value: as a time such as {@code 'today'}, or without its
   * padding.
   */
  public Expr beside(Expr value, Expr other) {
    if (other.type().form() == Subtype.Form.CHAR && isText(value)) {
      return convert(value, other.type().withPrecision(0));
    }
    return other.type().kind().family() == TypeFamily.DATETIME
            && value instanceof Literal literal
            && RelativeTimes.isOne(literal)
        ? convert(value, other.type().unrestricted())
        : value;
  }

  /** A value that sorts, by its stored form, as the given one should. */
  public static Expr sortKey(Expr value) {
    if (!DeclaredOrder.appliesTo(value.type())) {
      return value;
    } else if (!value.type().hasOwnOrder()) {
      throw SqlState.NOT_SUPPORTED.error(
          "Ordering values of %s is not supported. Order by their parts.", value.type());
    }
    return Functions.call(DeclaredOrder.SORT_KEY, value);
  }

  public static List<DataType> types(List<? extends Expr> values) {
    return values.stream().map(Expr::type).toList();
  }
}
