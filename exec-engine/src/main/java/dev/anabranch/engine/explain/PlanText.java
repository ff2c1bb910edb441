package dev.anabranch.engine.explain;

import static java.util.stream.Collectors.joining;

import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import dev.anabranch.engine.plan.Plan.JoinKey;
import dev.anabranch.engine.plan.Plan.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;

/** One operator as one line. */
record PlanText(ExprText text) implements Plan.Visitor<String> {

  String of(Plan plan) {
    return plan.accept(this);
  }

  @Override
  public String visit(Plan.Scan scan) {
    return "Scan " + scan.source().name() + " [" + text.list(scan.columns()) + "]";
  }

  @Override
  public String visit(Plan.Filter filter) {
    String lead = filter.input() instanceof Plan.Scan scan ? of(scan) + " where " : "Filter ";
    return lead + text.of(filter.condition());
  }

  @Override
  public String visit(Plan.Project project) {
    return "Project " + list(project.assignments(), this::assignment);
  }

  @Override
  public String visit(Plan.Join join) {
    List<Expr> conditions = new ArrayList<>();
    for (JoinKey key : join.keys()) {
      conditions.add(
          Exprs.test(key.nullsMatch() ? "is not distinct from" : "=", key.left(), key.right()));
    }
    conditions.addAll(Exprs.conjuncts(join.filter()));
    Plan.Mark mark = join.mark();
    boolean tests = mark != null && !mark.test().equals(Exprs.TRUE);
    String method =
        switch (join.method()) {
          case LATERAL -> "lateral";
          case BUILD_LEFT -> "builds the first input";
          case BUILD_RIGHT -> "builds the second input";
        };
    return "Join "
        + join.kind().name().toLowerCase(Locale.ROOT)
        + (conditions.isEmpty() ? "" : " on " + text.of(Exprs.and(conditions)))
        + (mark != null && tests ? " testing " + text.of(mark.test()) : "")
        + (join.keys().isEmpty() && !tests ? ", no keys, " : ", ")
        + method;
  }

  @Override
  public String visit(Plan.Aggregate aggregate) {
    return "Aggregate"
        + clause(" ", list(aggregate.calls(), this::call))
        + clause(" by ", text.list(aggregate.keys()));
  }

  @Override
  public String visit(Plan.GroupingSets sets) {
    return "Aggregate"
        + clause(" ", list(sets.calls(), this::call))
        + " by sets "
        + list(sets.sets(), set -> groupingSet(sets, set));
  }

  @Override
  public String visit(Plan.Window window) {
    return "Window "
        + list(window.calls(), call -> call(call.call()))
        + clause(" partition by ", text.list(window.partition()))
        + clause(" order by ", list(window.order(), PlanText::sortKey));
  }

  @Override
  public String visit(Plan.Sort sort) {
    return "Sort " + list(sort.keys(), PlanText::sortKey);
  }

  @Override
  public String visit(Plan.Limit limit) {
    String offset = text.of(limit.offset());
    return "Limit "
        + text.of(limit.count()).replace("NULL", "all")
        + (offset.equals("0") || offset.equals("NULL") ? "" : " offset " + offset);
  }

  @Override
  public String visit(Plan.Series series) {
    return "Series " + text.list(List.of(series.start(), series.stop(), series.step()));
  }

  @Override
  public String visit(Plan.Unnest unnest) {
    return "Unnest " + text.list(unnest.collections());
  }

  @Override
  public String visit(Plan.Share share) {
    return "Share #" + share.id();
  }

  @Override
  public String visit(Plan.Recursive recursive) {
    return "Recursive #" + recursive.id() + (recursive.distinct() ? " distinct" : "");
  }

  @Override
  public String visit(Plan.Reread reread) {
    return "Reread #" + reread.id() + " [" + text.list(reread.columns()) + "]";
  }

  @Override
  public String visit(Plan.Write write) {
    return "Write " + write.sink().name();
  }

  @Override
  public String visit(Plan.UnionAll union) {
    return "Union all";
  }

  private String groupingSet(Plan.GroupingSets sets, Set<Integer> set) {
    return "("
        + text.list(set.stream().sorted().map(k -> sets.keys().get(k).value()).toList())
        + ")";
  }

  private String assignment(Assignment assignment) {
    String value = text.of(assignment.value());
    String name = assignment.column().name();
    return value.equals(name) ? value : value + " AS " + name;
  }

  private String call(AggregateCall call) {
    return call.function()
        + (call.distinct() ? "(DISTINCT " : "(")
        + (call.function().equals("count") && call.arguments().isEmpty() ? "*" : "")
        + text.list(call.arguments())
        + clause(" ORDER BY ", list(call.order(), PlanText::sortKey))
        + (call.filter() == null ? ")" : ") FILTER (WHERE " + call.filter().name() + ")");
  }

  private static String sortKey(SortKey key) {
    String nulls = key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST";
    return key.column().name()
        + (key.descending() ? " DESC" : "")
        + (key.nullsFirst() == key.descending() ? "" : nulls);
  }

  private static String clause(String lead, String body) {
    return body.isEmpty() ? "" : lead + body;
  }

  private static <T> String list(List<T> items, Function<T, String> toText) {
    return items.stream().map(toText).collect(joining(", "));
  }
}
