package dev.anabranch.compiler.translate;

import static java.util.stream.Collectors.joining;

import dev.anabranch.compiler.translate.scope.Environment;
import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.validate.Conversions;
import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.compiler.validate.Literals;
import dev.anabranch.compiler.validate.NamedColumn;
import dev.anabranch.compiler.validate.query.ColumnLabels;
import dev.anabranch.compiler.validate.query.ColumnReference;
import dev.anabranch.compiler.validate.query.SqlNodes;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlUtil;

/** {@code UNPIVOT}: repeats each row for the listed columns, and picks one of them in each copy. */
final class Unpivot {
  private Unpivot() {}

  static FromItem bind(SqlCall call, FromItem input, Environment environment) {
    ExpressionScope scope =
        ExpressionScope.withoutSubqueries(environment, input.names(), "UNPIVOT");
    List<String> valueNames = SqlNodes.names(call.<SqlNodeList>operand(3));
    List<NamedColumn> shown = new ArrayList<>(FromNames.visible(input.names().columns()));
    List<String> labels = new ArrayList<>();
    List<List<Expr>> sources = new ArrayList<>();
    for (SqlNode item : call.<SqlNodeList>operand(1)) {
      List<NamedColumn> columns =
          SqlNodes.fields(SqlUtil.stripAs(item)).stream()
              .map(field -> column(field, scope))
              .toList();
      if (columns.size() != valueNames.size()) {
        throw SqlState.SYNTAX_ERROR.error(
            "UNPIVOT has %d columns for %d values.", columns.size(), valueNames.size());
      }
      labels.add(
          item.getKind() == SqlKind.AS
              ? ColumnLabels.of(item)
              : columns.stream().map(NamedColumn::name).collect(joining("_")));
      sources.add(columns.stream().<Expr>map(NamedColumn::column).toList());
      columns.forEach(source -> shown.removeIf(other -> other.column() == source.column()));
    }

    FromItem turned =
        rows(
            input.plan(),
            call.<SqlIdentifier>operand(2).getSimple(),
            labels,
            valueNames,
            sources,
            environment.conversions());
    shown.addAll(turned.names().columns());
    Plan plan = turned.plan();
    if (!call.<SqlLiteral>operand(4).booleanValue()) {
      plan =
          new Plan.Filter(
              plan,
              Exprs.or(
                  turned.names().columns().stream()
                      .skip(1)
                      .<Expr>map(value -> Exprs.test("is not null", value.column()))
                      .toList()));
    }
    return new FromItem(plan, FromNames.of(List.of(), shown, List.of()));
  }

  private static NamedColumn column(SqlNode node, ExpressionScope scope) {
    if (scope.validate(node) instanceof ColumnReference reference) {
      return reference.column();
    }
    throw SqlState.NOT_SUPPORTED.error(
        "UNPIVOT of an expression is not supported. Compute it in a subquery.");
  }

  /** A row for each label, with the label and its {@code sources} in new columns. */
  private static FromItem rows(
      Plan input,
      String labelName,
      List<String> labels,
      List<String> valueNames,
      List<List<Expr>> sources,
      Conversions conversions) {
    Column list = new Column("labels", DataType.list(DataType.VARCHAR));
    Column label = new Column(labelName, DataType.VARCHAR);
    Column position = new Column("position", DataType.BIGINT);
    Plan withLabels =
        Plan.Project.extend(input, List.of(new Assignment(list, new Literal(labels, list.type()))));
    List<NamedColumn> added = new ArrayList<>(List.of(NamedColumn.of(label)));
    List<Assignment> values = new ArrayList<>();
    for (String name : valueNames) {
      List<Expr> choices =
          conversions.unify(
              sources.stream().map(source -> source.get(values.size())).toList(), "UNPIVOT");
      Expr value = choose(position, choices, 0, choices.size());
      Column column = new Column(name, value.type());
      values.add(new Assignment(column, value));
      added.add(NamedColumn.of(column));
    }
    Plan repeated = new Plan.Unnest(withLabels, List.of(list), List.of(label), position);
    return new FromItem(
        Plan.Project.extend(repeated, values), FromNames.of(List.of(), added, List.of()));
  }

  /** By halves, so that a row is not tested once for each column. */
  private static Expr choose(Column position, List<Expr> choices, int from, int to) {
    int middle = (from + to) / 2;
    return to - from == 1
        ? choices.get(from)
        : new Expr.Case(
            List.of(
                Exprs.test("<=", position, Literals.bigint(middle)),
                choose(position, choices, from, middle),
                choose(position, choices, middle, to)),
            choices.get(from).type());
  }
}
