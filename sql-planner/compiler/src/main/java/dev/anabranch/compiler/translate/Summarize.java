package dev.anabranch.compiler.translate;

import dev.anabranch.compiler.translate.scope.Environment;
import dev.anabranch.compiler.translate.scope.Guard;
import dev.anabranch.compiler.translate.scope.Steps;
import dev.anabranch.compiler.validate.Conversions;
import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.compiler.validate.Literals;
import dev.anabranch.compiler.validate.NamedColumn;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.Resolved;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeFamily;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** {@code SUMMARIZE}: one pass aggregates every column, and its one row is then unpivoted. */
final class Summarize {
  private static final List<String> FACTS =
      List.of(
          "column_type",
          "min",
          "max",
          "approx_unique",
          "avg",
          "std",
          "q25",
          "q50",
          "q75",
          "count",
          "null_percentage");

  private final Steps arguments;
  private final List<AggregateCall> calls = new ArrayList<>();
  private final Column rows;

  private Summarize(Environment environment) {
    arguments = new Steps(environment);
    rows = aggregate("count");
  }

  static FromItem bind(FromItem input, Environment environment) {
    Summarize summary = new Summarize(environment);
    List<NamedColumn> columns = FromNames.visible(input.names().columns());
    List<List<Expr>> facts =
        columns.stream().map(column -> summary.factsOf(column.column())).toList();
    Plan totals =
        new Plan.Aggregate(summary.arguments.applyTo(input.plan()), List.of(), summary.calls);
    return Unpivot.rows(
        totals,
        "column_name",
        columns.stream().map(NamedColumn::name).toList(),
        FACTS,
        facts,
        environment.conversions());
  }

  private List<Expr> factsOf(Column column) {
    boolean numeric = column.type().kind().isNumeric();
    Expr number = numeric ? Exprs.cast(column, DataType.DOUBLE) : Exprs.nullOf(DataType.DOUBLE);
    List<Expr> facts = new ArrayList<>();
    facts.add(Literals.text(column.type().toString()));
    facts.add(text(aggregate("min", column)));
    facts.add(text(aggregate("max", column)));
    facts.add(aggregate("approx_distinct", column));
    facts.add(numeric ? aggregate("avg", number) : number);
    facts.add(numeric ? aggregate("stddev_samp", number) : number);
    for (double fraction : new double[] {0.25, 0.5, 0.75}) {
      facts.add(
          numeric || column.type().kind().family() == TypeFamily.DATETIME
              ? text(aggregate("percentile_disc", column, new Literal(fraction, DataType.DOUBLE)))
              : Exprs.nullOf(DataType.VARCHAR));
    }
    facts.add(rows);
    Expr nulls = Functions.call("-", rows, aggregate("count", column));
    Expr percent =
        Functions.call("/", Functions.call("*", nulls, new Literal(100.0, DataType.DOUBLE)), rows);
    facts.add(
        Guard.only(
            Exprs.test(">", rows, Literals.bigint(0)),
            Exprs.cast(percent, DataType.decimal(5, 2))));
    return facts;
  }

  private static Expr text(Column value) {
    return Exprs.cast(value, DataType.VARCHAR);
  }

  private Column aggregate(String function, Expr... values) {
    Resolved resolved = Functions.resolve(function, Conversions.types(List.of(values)));
    Column[] columns = new Column[values.length];
    Arrays.setAll(
        columns, i -> arguments.column(Exprs.cast(values[i], resolved.argumentTypes().get(i))));
    Column result = new Column(function, resolved.returnType());
    calls.add(AggregateCall.of(result, resolved.name(), columns));
    return result;
  }
}
