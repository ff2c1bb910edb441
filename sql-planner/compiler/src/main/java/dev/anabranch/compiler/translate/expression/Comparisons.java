package dev.anabranch.compiler.translate.expression;

import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.translate.scope.Guard;
import dev.anabranch.compiler.validate.Conversions;
import dev.anabranch.compiler.validate.query.Deferred;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlBetweenOperator;

/** Comparisons of values and of rows. A row compares field by field, with three-valued logic. */
final class Comparisons {
  private Comparisons() {}

  static Expr bind(SqlCall call, ExpressionScope scope) {
    String operator = Names.fold(call.getOperator().getName());
    return compare(operator, fields(call.operand(0), scope), fields(call.operand(1), scope), scope);
  }

  /** The fields of {@code (a, b)} or of a subquery's row; any other value alone. */
  static List<Expr> fields(SqlNode node, ExpressionScope scope) {
    if (node.getKind() == SqlKind.ROW) {
      return Expressions.bindAll(((SqlCall) node).getOperandList(), scope);
    }
    if (node instanceof SqlDynamicParam parameter) {
      return List.of(
          scope
              .conversions()
              .comparedParameter(parameter.getIndex(), scope.environment().namespace()));
    }
    SqlNode revealed = Deferred.unwrap(node);
    return revealed.isA(SqlKind.QUERY)
        ? Subqueries.row(revealed, scope)
        : List.of(Expressions.bind(node, scope));
  }

  /** Fields that are about to be used in several comparisons. */
  static List<Expr> repeatableFields(SqlNode node, ExpressionScope scope) {
    return fields(node, scope).stream().map(scope::repeatable).toList();
  }

  static Expr compare(String operator, List<Expr> left, List<Expr> right, ExpressionScope scope) {
    if (left.size() != right.size()) {
      return compare(
          operator, expandToRow(left, right.size()), expandToRow(right, left.size()), scope);
    }
    Conversions conversions = scope.conversions();
    int last = left.size() - 1;
    if (last > 0
        && (operator.equals("=") || operator.equals("<>") || operator.endsWith("distinct from"))) {
      List<Expr> tests = new ArrayList<>();
      for (int i = 0; i <= last; i++) {
        tests.add(conversions.operator(operator, left.get(i), right.get(i)));
      }
      return operator.equals("=") || operator.startsWith("is not")
          ? Exprs.and(tests)
          : Exprs.or(tests);
    }
    Expr result = conversions.operator(operator, left.get(last), right.get(last));
    for (int i = last - 1; i >= 0; i--) {
      Expr decides = conversions.operator(operator.substring(0, 1), left.get(i), right.get(i));
      Expr ties = conversions.operator("=", left.get(i), right.get(i));
      result = Exprs.or(List.of(decides, Exprs.and(ties, result)));
    }
    return result;
  }

  /** Expands a struct or a null into as many fields as the other side has. */
  private static List<Expr> expandToRow(List<Expr> fields, int otherWidth) {
    Expr first = fields.get(0);
    if (fields.size() > 1 && otherWidth == 1) {
      return fields;
    } else if (fields.size() == 1 && first.type().kind() == TypeKind.NULL) {
      return Collections.nCopies(otherWidth, Exprs.nullOf(DataType.NULL));
    } else if (fields.size() == 1
        && first.type().kind() == TypeKind.STRUCT
        && first.type().fields().size() == otherWidth) {
      return IntStream.range(0, otherWidth)
          .<Expr>mapToObj(i -> new Expr.GetField(first, i))
          .toList();
    }
    throw SqlState.SYNTAX_ERROR.error(
        "One side of the comparison has %d columns and the other %d.",
        Math.max(fields.size(), otherWidth), Math.min(fields.size(), otherWidth));
  }

  static Expr nullTest(SqlCall call, ExpressionScope scope) {
    String test = call.getKind() == SqlKind.IS_NULL ? "is null" : "is not null";
    return Exprs.and(
        fields(call.operand(0), scope).stream()
            .map(field -> Exprs.test(test, scope.conversions().withDefaultType(field)))
            .toList());
  }

  static Expr between(SqlCall call, ExpressionScope scope) {
    SqlBetweenOperator operator = (SqlBetweenOperator) call.getOperator();
    List<Expr> value = repeatableFields(call.operand(0), scope);
    List<Expr> low = repeatableFields(call.operand(1), scope);
    List<Expr> high = repeatableFields(call.operand(2), scope);
    Expr within = within(value, low, high, scope);
    if (operator.flag == SqlBetweenOperator.Flag.SYMMETRIC) {
      within = Exprs.or(List.of(within, within(value, high, low, scope)));
    }
    return within;
  }

  private static Expr within(
      List<Expr> value, List<Expr> from, List<Expr> to, ExpressionScope scope) {
    return Exprs.and(compare(">=", value, from, scope), compare("<=", value, to, scope));
  }

  /** Two periods overlap if they start together, or the later one starts before the other ends. */
  static Expr overlaps(SqlCall call, ExpressionScope scope) {
    List<Expr> first = period(call.operand(0), scope);
    List<Expr> second = period(call.operand(1), scope);
    Conversions conversions = scope.conversions();
    Expr endsKnown =
        Exprs.and(
            Exprs.test("is not null", first.get(1)), Exprs.test("is not null", second.get(1)));
    return new Expr.Case(
        List.of(
            conversions.operator("=", first.get(0), second.get(0)),
            Guard.only(endsKnown, Exprs.TRUE),
            conversions.operator(">", first.get(0), second.get(0)),
            startsWithin(first, second, conversions),
            startsWithin(second, first, conversions)),
        DataType.BOOLEAN);
  }

  /** With its own end unknown, the later period might start earlier, so it cannot be ruled out. */
  private static Expr startsWithin(List<Expr> later, List<Expr> earlier, Conversions conversions) {
    Expr unknownEnd =
        Exprs.and(Exprs.test("is null", later.get(1)), Exprs.nullOf(DataType.BOOLEAN));
    return Exprs.or(List.of(conversions.operator("<", later.get(0), earlier.get(1)), unknownEnd));
  }

  /** The earlier end, then the later one, which is null if either is. */
  private static List<Expr> period(SqlNode node, ExpressionScope scope) {
    List<Expr> ends = repeatableFields(node, scope);
    if (ends.size() != 2) {
      throw SqlState.SYNTAX_ERROR.error(
          "Each side of OVERLAPS is (start, end) or (start, interval).");
    }
    Expr end =
        Arithmetic.isInterval(ends.get(1).type())
            ? Arithmetic.apply("+", ends.get(0), ends.get(1), scope)
            : ends.get(1);
    ends = scope.conversions().unify(List.of(ends.get(0), end), "OVERLAPS");
    Expr known =
        Exprs.and(Exprs.test("is not null", ends.get(0)), Exprs.test("is not null", ends.get(1)));
    return List.of(
        SortKeys.extreme("least", ends, scope),
        Guard.only(known, SortKeys.extreme("greatest", ends, scope)));
  }
}
