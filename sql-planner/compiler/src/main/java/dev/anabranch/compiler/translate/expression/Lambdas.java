package dev.anabranch.compiler.translate.expression;

import dev.anabranch.compiler.parse.query.LambdaCalls;
import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.validate.Conversions;
import dev.anabranch.compiler.validate.Literals;
import dev.anabranch.compiler.validate.query.LambdaVariable;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Expr.HigherOrder.Form;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;

/** The functions that apply a lambda to the elements of arrays. */
final class Lambdas {
  /** A state may widen once for each kind on the way from NULL to DOUBLE. */
  private static final int MAX_WIDENINGS = 4;

  private final String name;
  private final List<SqlNode> operands;
  private final ExpressionScope scope;

  private record Lambda(List<Column> parameters, Expr body) {
    Lambda returning(Expr other) {
      return new Lambda(parameters, other);
    }
  }

  private Lambdas(String name, List<SqlNode> operands, ExpressionScope scope) {
    this.name = name;
    this.operands = operands;
    this.scope = scope;
  }

  static Expr bind(String name, List<SqlNode> operands, ExpressionScope scope) {
    Lambdas call = new Lambdas(name, operands, scope);
    return switch (name) {
      case "reduce", "aggregate" -> call.reduce();
      case "zip_with" -> call.zip();
      default -> call.overOneArray();
    };
  }

  private Expr overOneArray() {
    requireShape(1, 1, "a, x -> ...");
    Expr array = array(0);
    Lambda lambda = lambda(1, array.type().child(0));
    if (name.endsWith("transform")) {
      return apply(Form.TRANSFORM, List.of(array), lambda);
    }
    Lambda test =
        lambda.returning(scope.conversions().condition(lambda.body(), "The lambda of " + name));
    return switch (name) {
      case "any_match", "exists" -> matches(array, test.parameters().get(0), test.body(), false);
      case "all_match", "forall" -> matches(array, test.parameters().get(0), test.body(), true);
      case "none_match" ->
          Expressions.not(matches(array, test.parameters().get(0), test.body(), false));
      default -> apply(Form.FILTER, List.of(array), test);
    };
  }

  /** Whether the test holds for some element, or for all. It is null if that hangs on a null. */
  static Expr matches(Expr array, Column element, Expr test, boolean all) {
    Expr results = apply(Form.TRANSFORM, List.of(array), new Lambda(List.of(element), test));
    Expr found = Functions.call("contains", results, all ? Exprs.FALSE : Exprs.TRUE);
    return all ? Expressions.not(found) : found;
  }

  private Expr zip() {
    requireShape(2, 1, "a, b, (x, y) -> ...");
    Expr first = array(0);
    Expr second = array(1);
    return apply(
        Form.ZIP, List.of(first, second), lambda(2, first.type().child(0), second.type().child(0)));
  }

  /** The state's type widens until it holds what the lambda returns. */
  private Expr reduce() {
    requireShape(2, operands.size() == 4 ? 2 : 1, "a, 0, (total, x) -> total + x");
    Expr array = array(0);
    Expr start = scope.conversions().withDefaultType(Expressions.bind(operands.get(1), scope));
    DataType state = start.type();
    for (int attempt = 0; attempt <= MAX_WIDENINGS; attempt++) {
      Lambda step = lambda(2, state, array.type().child(0));
      DataType wider = Conversions.common(state, step.body().type(), name);
      if (wider.equals(state)) {
        Expr last =
            apply(
                Form.REDUCE,
                List.of(Exprs.cast(start, state), array),
                step.returning(Exprs.cast(step.body(), state)));
        Expr finished =
            operands.size() == 4 ? apply(Form.TRANSFORM, List.of(last), lambda(3, state)) : last;
        return Functions.call("element_at", finished, Literals.bigint(1));
      }
      state =
          wider.kind() == TypeKind.DECIMAL
              ? DataType.decimal(DataType.MAX_DECIMAL_DIGITS, wider.scale())
              : wider;
    }
    throw SqlState.TYPE_MISMATCH.error(
        "The state of '%s' needs a wider type at every step. Cast the lambda's result, or start from a DOUBLE.",
        name);
  }

  private void requireShape(int values, int lambdas, String example) {
    if (operands.size() != values + lambdas
        || !operands.stream().skip(values).allMatch(LambdaCalls::isLambda)) {
      throw SqlState.UNKNOWN_FUNCTION.error("Call it as %s(%s).", name, example);
    }
  }

  private Expr array(int position) {
    Expr array = Expressions.bind(operands.get(position), scope);
    if (array.type().kind() == TypeKind.NULL) {
      return scope.conversions().convert(array, DataType.list(DataType.NULL));
    } else if (array.type().kind() != TypeKind.LIST) {
      throw SqlState.TYPE_MISMATCH.error("'%s' needs an array, not %s.", name, array.type());
    }
    return array;
  }

  private Lambda lambda(int position, DataType... types) {
    SqlCall written = (SqlCall) operands.get(position);
    SqlNodeList variables = written.operand(0);
    if (variables.size() != types.length) {
      throw SqlState.NOT_SUPPORTED.error(
          "This lambda of '%s' takes %s. To count positions, use UNNEST ... WITH ORDINALITY.",
          name, types.length == 1 ? "one parameter" : "two parameters");
    }
    List<Column> parameters =
        IntStream.range(0, types.length)
            .mapToObj(i -> ((LambdaVariable) variables.get(i)).declare(types[i]))
            .toList();
    ExpressionScope inside =
        new ExpressionScope(
            scope.environment(),
            scope.names(),
            "a lambda",
            null,
            scope.grouping(),
            scope.windows(),
            scope.guard());
    return new Lambda(
        parameters,
        scope.conversions().withDefaultType(Expressions.bind(written.operand(1), inside)));
  }

  private static Expr apply(Form form, List<Expr> inputs, Lambda lambda) {
    Map<Expr, Column> captured = new LinkedHashMap<>();
    Expr body = close(lambda.body(), lambda.parameters(), captured);
    return new Expr.HigherOrder(
        form,
        Stream.concat(inputs.stream(), captured.keySet().stream()).toList(),
        Stream.concat(lambda.parameters().stream(), captured.values().stream()).toList(),
        body,
        form == Form.FILTER ? inputs.get(0).type() : DataType.list(body.type()));
  }

  /** Replaces each column and {@code ?} from outside with a new parameter. */
  private static Expr close(Expr value, List<Column> own, Map<Expr, Column> captured) {
    if (value instanceof Column column) {
      return own.contains(column)
          ? column
          : captured.computeIfAbsent(column, key -> column.fresh());
    } else if (value instanceof Expr.Parameter) {
      return captured.computeIfAbsent(value, key -> new Column("?", value.type()));
    }
    return value.mapArguments(part -> close(part, own, captured));
  }
}
