package dev.anabranch.database.modify;

import dev.anabranch.database.constraint.SharedEvaluator;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An expression over some rows and their parameters, compiled for all runs. Thread-safe. */
public interface RowExpression {
  /**
   * What expressions read.
   *
   * @param parameters the values of the {@code ?}s, for each row
   */
  record Input(
      Vector[] columns,
      List<? extends List<? extends @Nullable Object>> parameters,
      EvaluationContext context) {
    private static final Vector[] NO_COLUMNS = {};

    public Input(
        List<? extends List<? extends @Nullable Object>> parameters, EvaluationContext context) {
      this(NO_COLUMNS, parameters, context);
    }

    public int size() {
      return parameters.size();
    }
  }

  DataType type();

  /** Copies its value for each row to the end of {@code target}. */
  void appendTo(Vector target, Input input);

  /** A flat vector, which the caller must not change. */
  default Vector evaluate(Input input) {
    Vector values = new Vector(type());
    appendTo(values, input);
    return values;
  }

  /** {@code leaves} says where each column of the expression comes from. */
  static RowExpression compile(Expr expression, Function<Column, RowExpression> leaves) {
    if (expression instanceof Column column) {
      return leaves.apply(column);
    } else if (expression instanceof Expr.Literal literal) {
      return new Constant(Values.single(literal.type(), literal.value()));
    } else if (expression instanceof Expr.Parameter parameter) {
      return new ParameterValue(parameter.index(), parameter.type());
    }
    Map<Expr, Column> inputs = new LinkedHashMap<>();
    Expr overColumns = withInputs(expression, inputs);
    return new Computed(
        expression.type(),
        new SharedEvaluator(overColumns, List.copyOf(inputs.values())),
        inputs.keySet().stream().map(input -> compile(input, leaves)).toList());
  }

  private static Expr withInputs(Expr expression, Map<Expr, Column> inputs) {
    return expression instanceof Column || expression instanceof Expr.Parameter
        ? inputs.computeIfAbsent(expression, leaf -> new Column("input", leaf.type()))
        : expression.mapArguments(argument -> withInputs(argument, inputs));
  }

  record InputColumn(int position, @Override DataType type) implements RowExpression {
    @Override
    public void appendTo(Vector target, Input input) {
      Vectors.append(evaluate(input), target);
    }

    @Override
    public Vector evaluate(Input input) {
      return input.columns()[position];
    }
  }

  record Constant(Vector value) implements RowExpression {
    @Override
    public DataType type() {
      return value.type();
    }

    @Override
    public void appendTo(Vector target, Input input) {
      Vectors.append(value, new int[input.size()], input.size(), target);
    }
  }

  /** A {@code ?} whose values have the type already. */
  record ParameterValue(int index, @Override DataType type) implements RowExpression {
    @Override
    public void appendTo(Vector target, Input input) {
      for (List<? extends @Nullable Object> values : input.parameters()) {
        Values.add(target, values.get(index));
      }
    }
  }

  record Computed(@Override DataType type, SharedEvaluator evaluator, List<RowExpression> inputs)
      implements RowExpression {
    @Override
    public void appendTo(Vector target, Input input) {
      Vector[] arguments = new Vector[inputs.size()];
      for (int i = 0; i < arguments.length; i++) {
        arguments[i] = inputs.get(i).evaluate(input);
      }
      evaluator.appendTo(target, new Batch(arguments, input.size()), input.context());
    }
  }
}
