package dev.anabranch.compiler.translate;

import dev.anabranch.compiler.translate.expression.Expressions;
import dev.anabranch.compiler.translate.scope.Environment;
import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.translate.scope.Steps;
import dev.anabranch.compiler.translate.scope.TranslatedQuery;
import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.compiler.validate.Target;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** {@code VALUES}. Rows of constants become batches at once, with no operator for each. */
final class ValuesClause {
  private static final int MOST_COMPUTED_ROWS = 100;

  private final Environment environment;
  private final boolean isLong;
  private final List<Field> fields = new ArrayList<>();
  private final List<Plan> parts = new ArrayList<>();
  private final List<List<@Nullable Object>> constantRows = new ArrayList<>();

  /** A row's values, and the steps that their subqueries need. */
  private record Row(List<Expr> values, List<Steps.Step> steps) {}

  private ValuesClause(Environment environment, boolean isLong) {
    this.isLong = isLong;
    this.environment = environment;
  }

  static TranslatedQuery bind(SqlCall values, List<Target> targets, Environment environment) {
    ExpressionScope scope = ExpressionScope.of(environment, FromNames.NONE, "VALUES");
    boolean isLong = values.operandCount() > MOST_COMPUTED_ROWS;
    if (isLong) {
      environment.conversions().inlineAll();
    }
    int width = values.<SqlCall>operand(0).operandCount();
    List<Row> rows = new ArrayList<>(values.operandCount());
    for (SqlNode node : values.getOperandList()) {
      List<SqlNode> cells = ((SqlCall) node).getOperandList();
      if (cells.size() != width) {
        throw SqlState.SYNTAX_ERROR.error(
            "Row %d of VALUES has %d values, but the first has %d.",
            rows.size() + 1, cells.size(), width);
      }
      rows.add(new Row(cells(cells, targets, scope), scope.requireSteps().take()));
    }
    ValuesClause result = new ValuesClause(environment, isLong);
    for (int column = 0; column < width; column++) {
      if (targets.isEmpty()) {
        result.unify(rows, column);
      }
      result.fields.add(
          new Field("column" + (column + 1), rows.get(0).values().get(column).type()));
    }
    rows.forEach(result::add);
    return TranslatedQuery.of(result.plan());
  }

  static void requireWidth(int values, List<Target> targets) {
    if (values != targets.size()) {
      throw SqlState.SYNTAX_ERROR.error(
          "There are %d values for %d columns (%s).",
          values,
          targets.size(),
          targets.stream().map(Target::name).collect(Collectors.joining(", ")));
    }
  }

  private static List<Expr> cells(
      List<SqlNode> cells, List<Target> targets, ExpressionScope scope) {
    if (targets.isEmpty()) {
      return Expressions.bindParsed(cells, scope);
    }
    requireWidth(cells.size(), targets);
    List<Expr> values = new ArrayList<>(cells.size());
    for (int i = 0; i < cells.size(); i++) {
      values.add(Expressions.assign(cells.get(i), targets.get(i), scope));
    }
    return values;
  }

  private void unify(List<Row> rows, int column) {
    List<Expr> values =
        environment
            .conversions()
            .unify(rows.stream().map(row -> row.values().get(column)).toList(), "VALUES");
    for (int i = 0; i < rows.size(); i++) {
      rows.get(i).values().set(column, values.get(i));
    }
  }

  private void add(Row row) {
    Cancellation.current().check();
    if (row.values().stream().allMatch(this::isConstant)) {
      List<@Nullable Object> constants = new ArrayList<>(fields.size());
      row.values().forEach(value -> constants.add(environment.namespace().evaluate(value)));
      constantRows.add(constants);
      return;
    }
    flush();
    List<Column> columns = newColumns();
    List<Assignment> assignments =
        IntStream.range(0, columns.size())
            .mapToObj(i -> new Assignment(columns.get(i), row.values().get(i)))
            .toList();
    parts.add(new Plan.Project(Steps.apply(row.steps(), TranslatedQuery.oneRow()), assignments));
  }

  /** A long list is worth evaluating {@code now()} here, though its plan then cannot be kept. */
  private boolean isConstant(Expr value) {
    return value instanceof Literal
        || (Functions.isDeterministic(value)
            && !Exprs.contains(
                value,
                part ->
                    part instanceof Column
                        || (isLong
                            ? part instanceof Expr.Parameter
                            : Functions.variesByExecution(part))));
  }

  private void flush() {
    if (!constantRows.isEmpty()) {
      parts.add(TranslatedQuery.scan(BatchSource.ofRows("VALUES", fields, constantRows)));
      constantRows.clear();
    }
  }

  private List<Column> newColumns() {
    return fields.stream().map(field -> new Column(field.name(), field.type())).toList();
  }

  private Plan plan() {
    flush();
    return parts.size() == 1 ? parts.get(0) : new Plan.UnionAll(parts, newColumns());
  }
}
