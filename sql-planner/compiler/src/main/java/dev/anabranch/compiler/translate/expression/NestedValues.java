package dev.anabranch.compiler.translate.expression;

import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.translate.scope.Guard;
import dev.anabranch.compiler.validate.Conversions;
import dev.anabranch.compiler.validate.Literals;
import dev.anabranch.compiler.validate.TypeNames;
import dev.anabranch.compiler.validate.query.SqlNodes;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;

/** Builds structs, and picks parts out of structs, arrays and maps. */
final class NestedValues {
  private NestedValues() {}

  static Expr row(SqlCall call, ExpressionScope scope) {
    List<Expr> values = Expressions.bindAll(call.getOperandList(), scope);
    values.replaceAll(scope.conversions()::withDefaultType);
    return struct(IntStream.rangeClosed(1, values.size()).mapToObj(i -> "f" + i).toList(), values);
  }

  /** {@code named_struct('a', 1, 'b', 2)}. */
  static Expr namedStruct(List<Expr> arguments, ExpressionScope scope) {
    List<String> names = new ArrayList<>();
    List<Expr> values = new ArrayList<>();
    for (int i = 0; i + 1 < arguments.size(); i += 2) {
      if (scope.conversions().inline(arguments.get(i)) instanceof Literal literal
          && literal.value() instanceof String name) {
        names.add(name);
        values.add(scope.conversions().withDefaultType(arguments.get(i + 1)));
      }
    }
    if (names.isEmpty()
        || names.stream().map(Names::fold).distinct().count() * 2 != arguments.size()) {
      throw SqlState.INVALID_ARGUMENT.error(
          "'named_struct' takes different names in quotes, each followed by its value.");
    }
    return struct(names, values);
  }

  private static Expr struct(List<String> names, List<Expr> values) {
    List<Field> fields =
        IntStream.range(0, values.size())
            .mapToObj(i -> new Field(names.get(i), values.get(i).type()))
            .toList();
    return new Expr.Call("row", values, DataType.struct(fields));
  }

  /** {@code array[first:last]}: the elements that exist between the two, both included. */
  static Expr slice(List<Expr> arguments, ExpressionScope scope) {
    if (arguments.size() != 3) {
      throw SqlState.UNKNOWN_FUNCTION.error("'array_slice' takes an array and two positions.");
    }
    Conversions conversions = scope.conversions();
    Expr first = atLeast(1, conversions.inferParameter(arguments.get(1), DataType.BIGINT), scope);
    Expr length =
        conversions.operator(
            "-", arguments.get(2), conversions.operator("-", first, Literals.bigint(1)));
    return conversions.call("slice", List.of(arguments.get(0), first, atLeast(0, length, scope)));
  }

  private static Expr atLeast(long least, Expr given, ExpressionScope scope) {
    Expr value = scope.repeatable(given);
    return Guard.only(
        Exprs.test("is not null", value),
        Functions.call("greatest", Literals.bigint(least), value));
  }

  static Expr dot(SqlCall call, ExpressionScope scope) {
    return field(Expressions.bind(call.operand(0), scope), SqlNodes.fieldName(call));
  }

  private static Expr field(Expr struct, String name) {
    return new Expr.GetField(struct, TypeNames.fieldPosition(struct.type(), name));
  }

  /** {@code array[1]}, {@code map['key']} and {@code struct['field']}. */
  static Expr item(SqlCall call, ExpressionScope scope) {
    Expr container = Expressions.bind(call.operand(0), scope);
    Expr key = Expressions.bind(call.operand(1), scope);
    if (container.type().kind() == TypeKind.STRUCT
        && scope.conversions().inline(key) instanceof Literal literal
        && literal.value() instanceof String name) {
      return field(container, name);
    }
    if (container.type().kind() == TypeKind.LIST && key.type().kind().isInteger()) {
      // Unlike element_at, a subscript does not count from the end.
      key =
          key instanceof Literal literal && literal.value() instanceof Integer index && index > 0
              ? key
              : Functions.call("greatest", Literals.bigint(0), key);
    }
    return scope.conversions().call("element_at", List.of(container, key));
  }

  /** {@code ||}, which on arrays takes a null array as an empty one. */
  static Expr concatenate(List<Expr> given, ExpressionScope scope) {
    if (given.size() != 2) {
      throw SqlState.UNKNOWN_FUNCTION.error("|| takes two values.");
    }
    Predicate<DataType> nested = type -> type.isJson() || type.kind() == TypeKind.LIST;
    List<Expr> values =
        given.stream().map(Expr::type).anyMatch(nested)
                && given.stream()
                    .map(scope.conversions()::inlineText)
                    .anyMatch(NestedValues::looksLikeArrayOrJson)
            ? scope.conversions().coerceTextToMatch(given, nested)
            : given;
    if (values.stream().anyMatch(value -> value.type().isBits())
        && values.stream().anyMatch(scope.conversions()::isText)) {
      values = scope.conversions().unify(values, "||");
    }
    int left = depth(values.get(0).type());
    int right = depth(values.get(1).type());
    String function;
    if (left == 0 && right == 0) {
      function = values.stream().allMatch(value -> value.type().isJson()) ? "json_concat" : "||";
    } else if (left == right
        || values.stream().anyMatch(value -> value.type().kind() == TypeKind.NULL)) {
      function = "array_cat";
    } else {
      function = left > right ? "array_append" : "array_prepend";
    }
    return scope.conversions().call(function, values);
  }

  private static boolean looksLikeArrayOrJson(Expr value) {
    return value instanceof Literal literal
        && literal.value() instanceof String text
        && text.matches("(?s)\\s*[\\[{].*[]}]\\s*");
  }

  private static int depth(DataType type) {
    return type.kind() == TypeKind.LIST ? 1 + depth(type.child(0)) : 0;
  }

  /**
   * {@code @>}, {@code <@} and {@code &&}, which read a text literal beside an array as an array.
   */
  static Expr compareElements(String operator, List<Expr> given, ExpressionScope scope) {
    return scope
        .conversions()
        .call(
            operator,
            scope.conversions().coerceTextToMatch(given, type -> type.kind() == TypeKind.LIST));
  }
}
