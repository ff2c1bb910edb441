package dev.anabranch.compiler.optimize;

import dev.anabranch.compiler.rewrite.Plans;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Moves work from each input row of an aggregation to each group.
 *
 * <pre>
 * GROUP BY ip, ip - 1           =&gt;  GROUP BY ip, and ip - 1 afterwards
 * sum(x + 1), sum(x + 2)        =&gt;  sum(x) + count(x), sum(x) + 2 * count(x)
 * sum(CASE WHEN c THEN x END)   =&gt;  sum(x) FILTER (WHERE c)
 * </pre>
 */
final class AggregateRewriter {
  private static final Set<String> SKIPPING_NULLS = Set.of("sum", "count", "avg", "min", "max");

  private final Plan.Aggregate aggregate;
  private final Plan.Project input;

  /** What the input computes, with what the rewrites add. */
  private final Map<Column, Expr> values = new LinkedHashMap<>();

  private final Map<AggregateCall, Column> shared = new HashMap<>();
  private final List<AggregateCall> calls = new ArrayList<>();
  private final Map<Column, Expr> afterwards = new HashMap<>();

  private AggregateRewriter(Plan.Aggregate aggregate, Plan.Project input) {
    this.aggregate = aggregate;
    this.input = input;
    input.assignments().forEach(each -> values.put(each.column(), each.value()));
  }

  static Plan apply(Plan plan) {
    Plan result = Plans.mapInputs(plan, AggregateRewriter::apply);
    return result instanceof Plan.Aggregate aggregate
            && aggregate.input() instanceof Plan.Project input
            && !Plans.hasVolatile(input)
        ? new AggregateRewriter(aggregate, input).rewrite()
        : result;
  }

  private Plan rewrite() {
    List<Column> keys = independentKeys();
    Map<Expr, Long> offsetSums =
        aggregate.calls().stream()
            .map(this::offsetOf)
            .flatMap(Optional::stream)
            .collect(Collectors.groupingBy(Offset::base, Collectors.counting()));
    for (AggregateCall call : aggregate.calls()) {
      Offset offset =
          offsetOf(call).filter(one -> offsetSums.getOrDefault(one.base(), 0L) > 1).orElse(null);
      if (offset == null) {
        calls.add(filtered(call));
      } else {
        afterwards.put(call.output(), sum(call, offset));
      }
    }
    if (afterwards.isEmpty() && calls.equals(aggregate.calls())) {
      return aggregate;
    }
    List<Assignment> below = new ArrayList<>();
    values.forEach((column, value) -> below.add(new Assignment(column, value)));
    below.removeIf(each -> afterwards.containsKey(each.column()));
    Plan grouped = new Plan.Aggregate(new Plan.Project(input.input(), below), keys, calls);
    return Plans.project(grouped, aggregate.columns(), afterwards);
  }

  /** The keys, less those that are computed from the others. */
  private List<Column> independentKeys() {
    Map<Column, Column> plain = new HashMap<>();
    for (Column key : aggregate.keys()) {
      // Equal values of these types can still differ, as 0.0 and -0.0 do.
      if (values.get(key) instanceof Column source
          && !key.type().kind().isFloatingPoint()
          && key.type().fields().isEmpty()) {
        plain.putIfAbsent(source, key);
      }
    }
    Set<Column> read = new Plan.Aggregate(input, List.of(), aggregate.calls()).columnsRead();
    List<Column> keys = new ArrayList<>();
    for (Column key : aggregate.keys()) {
      Expr value = values.get(key);
      if (value != null
          && value != key
          && !plain.isEmpty()
          && !plain.containsValue(key)
          && !read.contains(key)
          && plain.keySet().containsAll(Exprs.columns(value))) {
        afterwards.put(key, Exprs.substitute(value, plain));
      } else {
        keys.add(key);
      }
    }
    return keys;
  }

  /** An integer, plus or minus a constant. */
  private record Offset(Expr.Call value, Expr base, Expr constant) {
    Expr at(Expr other) {
      return value.mapArguments(argument -> argument == base ? other : argument);
    }
  }

  private Optional<Offset> offsetOf(AggregateCall call) {
    if (!call.function().equals("sum")
        || call.distinct()
        || !call.order().isEmpty()
        || !(values.get(call.arguments().get(0)) instanceof Expr.Call value)
        || !value.type().kind().isInteger()
        || value.arguments().size() != 2
        || !value.arguments().stream().allMatch(argument -> argument.type().kind().isInteger())) {
      return Optional.empty();
    }
    int side =
        value.function().equals("+") && value.arguments().get(0) instanceof Expr.Literal ? 0 : 1;
    return List.of("+", "-").contains(value.function())
            && value.arguments().get(side) instanceof Expr.Literal constant
            && constant.value() != null
        ? Optional.of(new Offset(value, value.arguments().get(1 - side), constant))
        : Optional.empty();
  }

  private Expr sum(AggregateCall call, Offset offset) {
    Column base = computed(offset.base());
    DataType type = call.output().type();
    Expr times =
        Functions.call("*", Exprs.cast(offset.constant(), type), shared("count", base, call));
    Expr total =
        Exprs.cast(
            Functions.call(
                offset.value().function(), Exprs.cast(shared("sum", base, call), type), times),
            type);
    // If the addition overflows in any row, it does for the least value or the greatest.
    Expr fits =
        Exprs.test(
            "<=", offset.at(shared("min", base, call)), offset.at(shared("max", base, call)));
    return new Expr.Case(List.of(fits, total, Exprs.nullOf(type)), type);
  }

  /** A column of the input that has this value. */
  private Column computed(Expr value) {
    return values.entrySet().stream()
        .filter(each -> each.getValue().equals(value) && !afterwards.containsKey(each.getKey()))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElseGet(
            () -> {
              Column column =
                  new Column(
                      value instanceof Column source ? source.name() : "value", value.type());
              values.put(column, value);
              return column;
            });
  }

  private Column shared(String function, Column argument, AggregateCall like) {
    return shared.computeIfAbsent(
        new AggregateCall(argument, function, List.of(), false, like.filter(), List.of()),
        key -> {
          Column output =
              new Column(
                  function, Functions.resolve(function, List.of(argument.type())).returnType());
          calls.add(
              new AggregateCall(
                  output, function, List.of(argument), false, like.filter(), List.of()));
          return output;
        });
  }

  private AggregateCall filtered(AggregateCall call) {
    if (!SKIPPING_NULLS.contains(call.function())
        || call.filter() != null
        || call.arguments().size() != 1
        || !call.order().isEmpty()
        || !(values.get(call.arguments().get(0)) instanceof Expr.Case choice)
        || choice.arguments().size() != 3) {
      return call;
    }
    Expr value = choice.arguments().get(1);
    return value instanceof Expr.Leaf
            && value.type().equals(choice.type())
            && choice.arguments().get(2) instanceof Expr.Literal otherwise
            && otherwise.value() == null
        ? new AggregateCall(
            call.output(),
            call.function(),
            List.of(computed(value)),
            call.distinct(),
            computed(choice.arguments().get(0)),
            List.of())
        : call;
  }
}
