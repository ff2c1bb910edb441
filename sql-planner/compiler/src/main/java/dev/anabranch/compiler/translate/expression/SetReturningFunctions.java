package dev.anabranch.compiler.translate.expression;

import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.translate.scope.Guard;
import dev.anabranch.compiler.validate.Conversions;
import dev.anabranch.compiler.validate.Intervals;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.JoinKind;
import dev.anabranch.engine.plan.Plan.JoinMethod;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlNode;

/** {@code unnest}, {@code generate_series} and the other functions that turn one row into many. */
public final class SetReturningFunctions {
  /** The name, in messages, of the one clause where they may be called like scalar functions. */
  public static final String SELECT_LIST = "the select list";

  private SetReturningFunctions() {}

  /** A series whose bounds may read the columns of enclosing queries. */
  public static Plan.Series series(List<Expr> arguments, ExpressionScope scope) {
    if (arguments.size() != 2 && arguments.size() != 3) {
      throw SqlState.UNKNOWN_FUNCTION.error(
          "'generate_series' takes a start, a stop and a step, which is 1 if left out.");
    }
    Conversions conversions = scope.conversions();
    Expr step =
        arguments.size() == 3
            ? scope.conversions().asNumber(arguments.get(2))
            : new Literal(1, DataType.INT);
    if (step instanceof Literal literal && literal.value() instanceof String text) {
      step = Intervals.of(text);
    }
    List<Expr> values;
    if (Arithmetic.isInterval(step.type())) {
      Expr atLeastTimestamp = Exprs.nullOf(DataType.TIMESTAMP);
      values =
          conversions.unify(
              List.of(arguments.get(0), arguments.get(1), atLeastTimestamp), "generate_series");
    } else {
      values =
          conversions.unify(List.of(arguments.get(0), arguments.get(1), step), "generate_series");
      step = values.get(2);
      if (!step.type().kind().isNumeric()) {
        throw SqlState.UNKNOWN_FUNCTION.error(
            "'generate_series' takes numbers, or two times and an interval.");
      }
    }
    return new Plan.Series(
        values.get(0), values.get(1), step, new Column("generate_series", values.get(0).type()));
  }

  /** New columns for the elements of an array, or for the keys and values of a map. */
  public static List<Column> elements(Expr collection) {
    DataType type = collection.type();
    return switch (type.kind()) {
      case LIST -> List.of(new Column("unnest", type.child(0)));
      case MAP -> List.of(new Column("key", type.child(0)), new Column("value", type.child(1)));
      default ->
          throw SqlState.TYPE_MISMATCH.error("UNNEST needs an array or a map, not %s.", type);
    };
  }

  static Expr inSelectList(String name, List<SqlNode> operands, ExpressionScope scope) {
    if (!scope.clause().equals(SELECT_LIST)
        || scope.guard() != Guard.NONE
        || !scope.requireSteps().claimSetReturningCall()) {
      throw SqlState.NOT_SUPPORTED.error(
          "'%s' is supported in FROM, and once in a select list outside CASE and aggregates.",
          name);
    }
    List<Expr> arguments = Expressions.bindAll(operands, scope);
    if (name.equals("generate_series")) {
      arguments.replaceAll(
          value -> Conversions.isUntypedParameter(value) ? value : scope.finish(value));
      Plan.Series series = series(arguments, scope);
      scope.requireSteps().add(Set.of(), rows -> lateralJoin(rows, series));
      return series.column();
    }
    if (!name.equals("unnest")) {
      arguments = List.of(scope.conversions().call(name, arguments));
    } else if (arguments.size() != 1 || arguments.get(0).type().kind() != TypeKind.LIST) {
      throw SqlState.UNKNOWN_FUNCTION.error("In a select list, 'unnest' takes one array.");
    }
    Column array = scope.column(arguments.get(0));
    List<Column> element = elements(array);
    scope
        .requireSteps()
        .add(Set.of(array), rows -> new Plan.Unnest(rows, List.of(array), element, null));
    return element.get(0);
  }

  /** Joins each row to a series, whose bounds may read that row. */
  public static Plan lateralJoin(Plan rows, Plan.Series series) {
    return new Plan.Join(
        JoinKind.INNER, rows, series, List.of(), Exprs.TRUE, null, JoinMethod.LATERAL);
  }
}
