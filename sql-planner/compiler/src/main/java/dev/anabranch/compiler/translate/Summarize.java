package dev.anabranch.compiler.translate;

import dev.anabranch.compiler.translate.scope.Environment;
import dev.anabranch.compiler.translate.scope.Guard;
import dev.anabranch.compiler.translate.scope.TranslatedQuery;
import dev.anabranch.compiler.validate.Conversions;
import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.compiler.validate.Literals;
import dev.anabranch.compiler.validate.NamedColumn;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import dev.anabranch.engine.plan.Plan.JoinKind;
import dev.anabranch.engine.plan.Plan.SortKey;
import dev.anabranch.engine.plan.WindowCall;
import dev.anabranch.engine.plan.WindowCall.Frame;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeFamily;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * {@code SUMMARIZE}: a row for each column of the input, which is computed once and shared. The
 * quartiles come from running counts of the sorted distinct values, since that can spill and {@code
 * percentile_disc} cannot.
 */
final class Summarize {
  private final Supplier<Plan> values;
  private final List<Assignment> facts = new ArrayList<>();

  private Summarize(Supplier<Plan> values) {
    this.values = values;
  }

  static FromItem bind(FromItem input, Environment environment) {
    int id = environment.translation().nextSharedId();
    List<NamedColumn> named = FromNames.visible(input.names().columns());
    List<Column> columns = named.stream().map(NamedColumn::column).distinct().toList();
    List<Plan> rows = new ArrayList<>();
    for (NamedColumn each : named) {
      List<Integer> field = List.of(columns.indexOf(each.column()));
      rows.add(
          new Summarize(() -> new Plan.Reread(id, field, List.of(each.column().fresh())))
              .row(rows.size(), each));
    }
    List<Column> all = rows.get(0).columns().stream().map(Column::fresh).toList();
    Plan sorted =
        new Plan.Sort(new Plan.UnionAll(rows, all), List.of(new SortKey(all.get(0), false, false)));
    Plan shared =
        new Plan.Share(
            id,
            Plan.Project.keep(input.plan(), columns),
            Plan.Project.keep(sorted, all.subList(1, all.size())));
    return FromItem.of(TranslatedQuery.of(shared), List.of());
  }

  private Plan row(int position, NamedColumn column) {
    Plan rows = values.get();
    Column value = rows.columns().get(0);
    Column number = new Column("number", DataType.DOUBLE);
    boolean numeric = value.type().kind().isNumeric();
    Expr asNumber = numeric ? Exprs.cast(value, number.type()) : Exprs.nullOf(number.type());
    List<AggregateCall> calls = new ArrayList<>();
    add("position", Literals.bigint(position));
    add("column_name", Literals.text(column.name()));
    add("column_type", Literals.text(value.type().toString()));
    List<Assignment> computed = new ArrayList<>(List.of(new Assignment(number, asNumber)));
    Column key = value;
    if (value.type().hasOwnOrder()) {
      Expr rank = Conversions.sortKey(value);
      key = new Column("key", rank.type());
      computed.add(new Assignment(key, rank));
    }
    for (String end : List.of("min", "max")) {
      add(
          end,
          text(
              key == value
                  ? aggregate(calls, end, null, value)
                  : aggregate(calls, end + "_by", null, value, key)));
    }
    Plan distribution =
        distribution(numeric || value.type().kind().family() == TypeFamily.DATETIME);
    List<Column> ranks = distribution.columns();
    add("approx_unique", ranks.get(0));
    add("avg", aggregate(calls, "avg", null, number));
    add("std", aggregate(calls, "stddev_samp", null, number));
    for (int quarter = 1; quarter <= 3; quarter++) {
      add(
          "q" + 25 * quarter,
          quarter < ranks.size() ? text(ranks.get(quarter)) : Exprs.nullOf(DataType.VARCHAR));
    }
    Column count = aggregate(calls, "count", null);
    Expr nulls = Functions.call("-", count, aggregate(calls, "count", null, value));
    Expr percent =
        Functions.call("/", Functions.call("*", nulls, new Literal(100.0, DataType.DOUBLE)), count);
    add("count", count);
    add(
        "null_percentage",
        Guard.only(
            Exprs.test(">", count, Literals.bigint(0)),
            Exprs.cast(percent, DataType.decimal(5, 2))));
    Plan totals = new Plan.Aggregate(Plan.Project.extend(rows, computed), List.of(), calls);
    return new Plan.Project(Plan.Join.of(JoinKind.INNER, totals, distribution, Exprs.TRUE), facts);
  }

  /** One row: the number of distinct values, and then any quartiles. */
  private Plan distribution(boolean quartiles) {
    Plan rows = values.get();
    Column value = rows.columns().get(0);
    List<AggregateCall> counting = new ArrayList<>();
    Column copies = aggregate(counting, "count", null);
    Plan groups =
        new Plan.Aggregate(
            new Plan.Filter(rows, Exprs.test("is not null", value)), List.of(value), counting);
    List<AggregateCall> calls = new ArrayList<>();
    aggregate(calls, "count", null);
    if (quartiles) {
      List<AggregateCall> sums = new ArrayList<>();
      Column soFar = aggregate(sums, "sum", null, copies);
      Column total = aggregate(sums, "sum", null, copies);
      Frame upToHere = Frame.ROWS_SO_FAR;
      Frame whole =
          new Frame(
              upToHere.unit(),
              upToHere.start(),
              new WindowCall.Bound(WindowCall.Side.UNBOUNDED_FOLLOWING, null),
              upToHere.exclusion());
      groups =
          new Plan.Window(
              groups,
              List.of(),
              List.of(new SortKey(value, false, false)),
              List.of(
                  new WindowCall(sums.get(0), upToHere, false),
                  new WindowCall(sums.get(1), whole, false)));
      for (int quarter = 1; quarter <= 3; quarter++) {
        Column reached = new Column("reached", DataType.BOOLEAN);
        Expr test =
            Functions.call(
                ">=",
                Functions.call("*", soFar, Literals.bigint(4)),
                Functions.call("*", total, Literals.bigint(quarter)));
        groups = Plan.Project.extend(groups, List.of(new Assignment(reached, test)));
        aggregate(calls, "min", reached, value);
      }
    }
    return new Plan.Aggregate(groups, List.of(), calls);
  }

  private void add(String name, Expr value) {
    facts.add(new Assignment(new Column(name, value.type()), value));
  }

  private static Expr text(Column value) {
    return Exprs.cast(value, DataType.VARCHAR);
  }

  private static Column aggregate(
      List<AggregateCall> calls, String function, @Nullable Column filter, Column... arguments) {
    Column result =
        new Column(
            function,
            Functions.resolve(function, Conversions.types(List.of(arguments))).returnType());
    calls.add(new AggregateCall(result, function, List.of(arguments), false, filter, List.of()));
    return result;
  }
}
