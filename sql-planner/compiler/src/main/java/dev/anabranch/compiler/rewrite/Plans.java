package dev.anabranch.compiler.rewrite;

import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.type.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Walks and rebuilds plans, whatever their operators. */
public final class Plans {
  private Plans() {}

  public static Plan mapInputs(Plan plan, UnaryOperator<Plan> rewrite) {
    Cancellation.current().check();
    List<Plan> inputs = new ArrayList<>();
    boolean changed = false;
    for (Plan input : plan.inputs()) {
      Plan rewritten = rewrite.apply(input);
      changed |= rewritten != input;
      inputs.add(rewritten);
    }
    return changed ? plan.withInputs(inputs) : plan;
  }

  public static List<Expr> expressions(Plan plan) {
    List<Expr> expressions = new ArrayList<>();
    Cancellation.current().check();
    plan.mapExpressions(
        expression -> {
          expressions.add(expression);
          return expression;
        });
    return expressions;
  }

  /** Whether the tree calls a function that needs its connection, such as {@code nextval}. */
  public static boolean isStateful(Plan plan) {
    return contains(
        plan,
        node ->
            expressions(node).stream()
                .anyMatch(value -> Exprs.contains(value, Functions::isStateful)));
  }

  public static boolean contains(Plan plan, Predicate<Plan> wanted) {
    if (wanted.test(plan)) {
      return true;
    }
    for (Plan input : plan.inputs()) {
      if (contains(input, wanted)) {
        return true;
      }
    }
    return false;
  }

  public static boolean isLateral(Plan plan) {
    return plan instanceof Plan.Join join && join.method() == Plan.JoinMethod.LATERAL;
  }

  /** Those of {@code candidates} that some expression in the tree reads. */
  public static Set<Column> readAmong(Plan plan, Collection<Column> candidates) {
    Set<Column> read = new LinkedHashSet<>();
    addRead(plan, read);
    read.retainAll(Set.copyOf(candidates));
    return read;
  }

  private static void addRead(Plan plan, Set<Column> read) {
    expressions(plan).forEach(expression -> Exprs.addColumns(expression, read));
    plan.inputs().forEach(input -> addRead(input, read));
  }

  /** Replaces columns of an outer row throughout the tree. */
  public static Plan substitute(Plan plan, Map<Column, ? extends Expr> replacements) {
    return mapInputs(plan, input -> substitute(input, replacements))
        .mapExpressions(expression -> Exprs.substitute(expression, replacements));
  }

  /** Whether two evaluations on one row may differ, so that it must not be moved or repeated. */
  public static boolean isVolatile(Expr expression) {
    return !Functions.isDeterministic(expression);
  }

  public static boolean hasVolatile(Plan plan) {
    return expressions(plan).stream().anyMatch(Plans::isVolatile);
  }

  /** What a projection computes, without the columns that it only passes on. */
  public static Map<Column, Expr> computed(Plan.Project project) {
    Map<Column, Expr> values = new HashMap<>();
    for (Assignment assignment : project.assignments()) {
      if (assignment.value() != assignment.column()) {
        values.put(assignment.column(), assignment.value());
      }
    }
    return values;
  }

  /** Exactly {@code columns}: those in {@code values} computed, and the others passed on. */
  public static Plan project(Plan input, List<Column> columns, Map<Column, Expr> values) {
    return values.isEmpty()
        ? Plan.Project.keep(input, columns)
        : new Plan.Project(
            input,
            columns.stream().map(c -> new Assignment(c, values.getOrDefault(c, c))).toList());
  }

  public static Plan filter(Plan input, Collection<Expr> conditions) {
    Expr condition = Exprs.and(conditions);
    return condition.equals(Exprs.TRUE) ? input : new Plan.Filter(input, condition);
  }

  public static Plan empty(List<Column> columns) {
    List<Field> fields = columns.stream().map(c -> new Field(c.name(), c.type())).toList();
    return new Plan.Scan(
        new BatchSource("no rows", fields, List.of()), positions(columns.size()), columns);
  }

  public static List<Integer> positions(int count) {
    return IntStream.range(0, count).boxed().toList();
  }

  public static <T> List<T> concat(Collection<? extends T> first, Collection<? extends T> second) {
    List<T> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }

  public static boolean hasExactlyOneRow(Plan plan) {
    if (plan instanceof Plan.Project || plan instanceof Plan.Sort) {
      return hasExactlyOneRow(plan.inputs().get(0));
    } else if (plan instanceof Plan.Scan scan && scan.source() instanceof BatchSource rows) {
      return rows.batches().size() == 1 && rows.batches().get(0).size() == 1;
    }
    return plan instanceof Plan.Aggregate aggregate && aggregate.keys().isEmpty();
  }
}
