package dev.anabranch.engine.aggregate;

import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.Drain;
import dev.anabranch.engine.operator.Flow;
import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.Sink;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/**
 * An aggregation with {@code DISTINCT} calls. Each list of distinct arguments is first grouped with
 * the keys, in an aggregation of its own that runs in parallel and can spill. The input is read
 * once. A last aggregation takes the input's rows and those groups, and a flag tells each call
 * which rows are its own:
 *
 * <pre>
 * SELECT k, sum(v), count(DISTINCT a), count(DISTINCT b) ... GROUP BY k
 *
 * from              k  v     a'    b'    counted by
 * the input         1  5     null  null  sum
 * groups of (k, a)  1  null  7     null  count(a')
 * groups of (k, b)  1  null  null  9     count(b')
 * </pre>
 */
public final class DistinctAggregation implements Operator {
  private final Operator input;
  private final AggregationSpec given;
  private final OperatorContext context;
  private final List<Column> keys;

  /**
   * By what the calls read, the columns that stand for that in the last aggregation, and a flag.
   */
  private final Map<List<Column>, List<Column>> sets = new LinkedHashMap<>();

  private final Map<Column, Column> filters = new HashMap<>();
  private final Column isInput = new Column("input", DataType.BOOLEAN);
  private final AggregationSpec last;

  public DistinctAggregation(Operator input, AggregationSpec given, OperatorContext context) {
    this.input = input;
    this.given = given;
    this.context = context;
    this.keys = given.input().subList(0, given.keyCount());
    List<AggregateCall> calls = given.calls().stream().map(this::flagged).toList();
    Set<Column> read = new LinkedHashSet<>();
    calls.forEach(call -> read.addAll(CallState.columns(call)));
    List<Column> columns =
        Stream.concat(keys.stream(), read.stream().filter(column -> !keys.contains(column)))
            .toList();
    this.last = new AggregationSpec(columns, keys.size(), calls, given.seeds(), false);
  }

  public static boolean takes(AggregateCall call) {
    return call.distinct() && call.order().isEmpty() && !call.arguments().isEmpty();
  }

  private AggregateCall flagged(AggregateCall call) {
    if (!takes(call)) {
      // A filter may be a key, which the other rows have too.
      Column filter =
          call.filter() == null ? isInput : filters.computeIfAbsent(call.filter(), Column::fresh);
      return new AggregateCall(
          call.output(), call.function(), call.arguments(), call.distinct(), filter, call.order());
    }
    List<Column> own =
        sets.computeIfAbsent(
            CallState.columns(call),
            read ->
                Stream.concat(read.stream().map(Column::fresh), Stream.of(isInput.fresh()))
                    .toList());
    int count = call.arguments().size();
    return new AggregateCall(
        call.output(),
        call.function(),
        own.subList(0, count),
        false,
        own.get(call.filter() == null ? own.size() - 1 : count),
        List.of());
  }

  private List<Column> groupedBy(List<Column> read) {
    return Stream.concat(
            keys.stream(), read.stream().distinct().filter(column -> !keys.contains(column)))
        .toList();
  }

  @Override
  public Flow open() {
    Aggregation result = new Aggregation(last, context);
    Map<List<Column>, Aggregation> inner = new LinkedHashMap<>();
    for (List<Column> read : sets.keySet()) {
      List<Column> grouped = groupedBy(read);
      inner.put(
          read,
          new Aggregation(
              new AggregationSpec(grouped, grouped.size(), List.of(), Batches.EMPTY, false),
              context));
    }
    Drain.into(input.open(), context, () -> newSink(inner, result));
    inner.forEach(
        (read, groups) -> {
          List<Column> own = requireNonNull(sets.get(read));
          List<Column> grouped = groupedBy(read);
          ToIntFunction<Column> position =
              column ->
                  keys.contains(column)
                      ? keys.indexOf(column)
                      : own.subList(0, read.size()).contains(column)
                          ? grouped.indexOf(read.get(own.indexOf(column)))
                          : -1;
          Drain.into(
              groups.results(),
              context,
              () -> widening(position, own.get(read.size()), result.newSink()));
        });
    return result.results();
  }

  private Sink newSink(Map<List<Column>, Aggregation> inner, Aggregation result) {
    List<Sink> sinks = new ArrayList<>();
    inner.forEach(
        (read, groups) -> {
          int[] positions = Batches.positions(groupedBy(read), given.input());
          Sink sink = groups.newSink();
          sinks.add(
              (batch, morsel) ->
                  sink.accept(
                      new Batch(Batches.pick(batch.columns(), positions), batch.size()), morsel));
        });
    if (!given.calls().stream().allMatch(DistinctAggregation::takes)) {
      Map<Column, Column> originals = new HashMap<>();
      filters.forEach((original, copy) -> originals.put(copy, original));
      sinks.add(
          widening(
              column -> given.input().indexOf(originals.getOrDefault(column, column)),
              isInput,
              result.newSink()));
    }
    return (batch, morsel) -> sinks.forEach(sink -> sink.accept(batch, morsel));
  }

  /**
   * Gives batches the last aggregation's columns. Of those that they lack, only the flag is not
   * null.
   */
  private Sink widening(ToIntFunction<Column> position, Column flag, Sink sink) {
    List<Column> columns = last.input();
    int[] positions = columns.stream().mapToInt(position).toArray();
    Vector[] values =
        columns.stream()
            .map(column -> Values.single(column.type(), column == flag ? true : null))
            .toArray(Vector[]::new);
    Vector[] constants = Batches.newVectors(Batches.types(columns));
    return (batch, morsel) -> {
      Vector[] all = constants.clone();
      for (int i = 0; i < all.length; i++) {
        if (positions[i] < 0) {
          all[i].setConstant(values[i], batch.size());
        } else {
          all[i] = batch.column(positions[i]);
        }
      }
      sink.accept(new Batch(all, batch.size()), morsel);
    };
  }
}
