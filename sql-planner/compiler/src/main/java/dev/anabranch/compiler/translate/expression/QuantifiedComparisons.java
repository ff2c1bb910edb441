package dev.anabranch.compiler.translate.expression;

import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.validate.Conversions;
import dev.anabranch.compiler.validate.Literals;
import dev.anabranch.compiler.validate.query.Deferred;
import dev.anabranch.engine.function.operator.InParameters;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Subtype;
import dev.anabranch.storage.type.TypeKind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.jspecify.annotations.Nullable;

/** {@code IN}, {@code ANY} and {@code ALL}, over a subquery, a list or an array. */
final class QuantifiedComparisons {
  private static final int MOST_COMPARED_PARAMETERS = 32;

  private QuantifiedComparisons() {}

  /** Each is "some comparison is true", or the negation of that with the opposite comparison. */
  static Expr bind(SqlCall call, ExpressionScope scope) {
    boolean negated = call.getKind() == SqlKind.ALL;
    String operator = "=";
    if (call.getOperator() instanceof SqlQuantifyOperator quantifier) {
      operator =
          (negated ? quantifier.comparisonKind.negateNullSafe() : quantifier.comparisonKind).sql;
    }
    Expr some = some(operator, Comparisons.repeatableFields(call.operand(0), scope), call, scope);
    return negated ? Expressions.not(some) : some;
  }

  private static Expr some(String operator, List<Expr> left, SqlCall call, ExpressionScope scope) {
    SqlNode candidates = Deferred.unwrap(call.operand(1));
    if (!(candidates instanceof SqlNodeList list)) {
      return Subqueries.some(operator, left, candidates, scope);
    }
    List<List<Expr>> items = new ArrayList<>(list.size());
    for (SqlNode item : list) {
      items.add(Comparisons.fields(item, scope));
    }
    if (call.getOperator() instanceof SqlQuantifyOperator && items.size() == 1) {
      Expr given = items.get(0).get(0);
      DataType own = left.get(0).type();
      DataType array =
          DataType.list(
              own.isEncoded()
                  ? Conversions.common(own, DataType.VARCHAR, "ANY")
                  : own.hasOwnOrder() ? own : own.unrestricted());
      Expr only =
          scope.conversions().isText(given)
              ? scope.conversions().cast(given, array, Expr.Cast.Mode.EXPLICIT)
              : scope.conversions().inferParameter(given, array);
      if (only.type().kind() == TypeKind.LIST) {
        return someElement(operator, left, only, scope);
      } else if (only.type().kind() == TypeKind.VARCHAR) {
        throw SqlState.TYPE_MISMATCH.error(
            "ANY and ALL need a subquery or an array, such as ARRAY[1, 2].");
      }
    }
    return someItem(operator, left, items, scope);
  }

  private static Expr someElement(
      String operator, List<Expr> left, Expr array, ExpressionScope scope) {
    List<List<Expr>> items = new ArrayList<>();
    if (array instanceof Literal literal && literal.value() instanceof List<?> elements) {
      elements.forEach(element -> items.add(List.of(new Literal(element, array.type().child(0)))));
    } else if (array instanceof Expr.Call constructor && constructor.function().equals("array")) {
      constructor.arguments().forEach(element -> items.add(List.of(element)));
    } else if (scope.steps() == null) {
      // There is no place for a join here, as in a lambda or a CHECK.
      Column element = new Column("element", array.type().child(0));
      return Lambdas.matches(
          array, element, Comparisons.compare(operator, left, List.of(element), scope), false);
    } else {
      return Subqueries.someElement(operator, left, array, scope);
    }
    return someItem(operator, left, items, scope);
  }

  private static Expr someItem(
      String operator, List<Expr> given, List<List<Expr>> candidates, ExpressionScope scope) {
    Conversions conversions = scope.conversions();
    if (operator.equals("=") && given.size() == 1 && candidates.size() > MOST_COMPARED_PARAMETERS) {
      Expr search = searchParameters(given.get(0), candidates, conversions);
      if (search != null) {
        return search;
      }
    }
    boolean inlines = given.size() == 1 && !staysGeneric(given.get(0), candidates);
    List<Expr> left = inlines ? List.of(conversions.inline(given.get(0))) : given;
    List<List<Expr>> items =
        inlines
            ? candidates.stream()
                .map(item -> item.stream().map(conversions::inline).toList())
                .toList()
            : candidates;
    boolean searchable =
        operator.equals("=")
            && left.size() == 1
            && !left.get(0).type().kind().isNested()
            && (left.get(0).type().isPlainText() || left.get(0).type().kind() != TypeKind.VARCHAR)
            && !(left.get(0) instanceof Literal);
    List<Expr> literals = new ArrayList<>();
    List<Expr> tests = new ArrayList<>();
    for (List<Expr> item : items) {
      if (searchable && item.size() == 1 && item.get(0) instanceof Literal) {
        literals.add(item.get(0));
      } else {
        tests.add(Comparisons.compare(operator, left, item, scope));
      }
    }
    if (!literals.isEmpty()) {
      tests.add(0, search(left.get(0), literals, scope));
    }
    return Exprs.or(tests);
  }

  /**
   * Whether comparing each {@code ?} by itself is as good as a search: the list is short, and its
   * values would not change by being converted to their common type.
   */
  private static boolean staysGeneric(Expr value, List<List<Expr>> items) {
    List<TypeKind> kinds =
        items.stream()
            .flatMap(List::stream)
            .map(item -> item.type().kind())
            .filter(kind -> kind != TypeKind.NULL)
            .distinct()
            .toList();
    return items.size() <= MOST_COMPARED_PARAMETERS
        && !(value instanceof Expr.Parameter)
        && (kinds.size() <= 1 || kinds.stream().allMatch(TypeKind::isExact));
  }

  /** One look-up for a list of nothing but {@code ?}s; null unless it is of one plain type. */
  private static @Nullable Expr searchParameters(
      Expr value, List<List<Expr>> items, Conversions conversions) {
    DataType type = items.get(0).get(0).type();
    TypeKind kind = value.type().kind();
    boolean alike =
        items.stream()
            .allMatch(
                item ->
                    item.size() == 1
                        && conversions.isGeneric(item.get(0))
                        && item.get(0).type().equals(type));
    if (!alike
        || kind == TypeKind.DECIMAL
        || value.type().form() != Subtype.Form.NONE
        || !(kind == type.kind() || (kind.isInteger() && type.kind().isInteger()))) {
      return null;
    }
    DataType common = Conversions.common(value.type(), type, "IN");
    return new Expr.Call(
        InParameters.NAME,
        Stream.concat(Stream.of(value), items.stream().map(item -> item.get(0)))
            .map(argument -> conversions.convert(argument, common))
            .toList(),
        DataType.BOOLEAN);
  }

  /** One look-up for any number of literals. */
  private static Expr search(Expr given, List<Expr> literals, ExpressionScope scope) {
    Conversions conversions = scope.conversions();
    if (given.type().kind().isNumeric()) {
      literals.replaceAll(scope.conversions()::asNumber);
    }
    DataType type = given.type();
    boolean exact = type.kind().isNumeric();
    for (Expr literal : literals) {
      type = Conversions.common(type, literal.type(), "IN");
      exact &= !type.kind().isFloatingPoint();
    }
    // An exact number is searched in its own type: a literal that does not fit it cannot match.
    Expr value = exact ? given : conversions.convert(given, type);
    List<Object> constants = new ArrayList<>(literals.size());
    boolean hasNull = false;
    for (Expr literal : literals) {
      BigDecimal number = exact ? Literals.exactValue(literal) : null;
      Object constant =
          number != null
              ? Literals.fit(number, value.type())
              : scope
                  .environment()
                  .namespace()
                  .evaluate(conversions.convert(literal, value.type()));
      hasNull |= constant == null && number == null;
      if (constant != null) {
        constants.add(constant);
      }
    }
    if (constants.isEmpty()) {
      return hasNull
          ? Exprs.nullOf(DataType.BOOLEAN)
          : conversions.operator("=", given, literals.get(0));
    }
    return new Expr.In(value, constants, hasNull);
  }
}
