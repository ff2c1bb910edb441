package dev.anabranch.compiler.optimize;

import dev.anabranch.compiler.rewrite.Plans;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import dev.anabranch.engine.plan.WindowCall;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Column pruning: drops each column right after its last use, and never reads or computes one that
 * has none.
 *
 * <pre>
 * SELECT a FROM (SELECT a, b * 2 AS d, c FROM t) WHERE c &gt; 0
 *
 * Project(a, Project(a, d = b * 2, c, Filter(c &gt; 0, Scan t [a, b, c])))
 *   =&gt;  Project(a, Filter(c &gt; 0, Scan t [a, c]))
 * </pre>
 */
final class ColumnPruner {
  private final Map<Integer, Set<Integer>> rereadFields = new HashMap<>();

  private ColumnPruner() {}

  /** The plan with exactly these columns, in this order. */
  static Plan prune(Plan plan, List<Column> columns) {
    return new ColumnPruner().exactly(plan, columns);
  }

  private Plan exactly(Plan plan, List<Column> columns) {
    return keep(atLeast(plan, new HashSet<>(columns)), columns);
  }

  /** The plan with those of its columns that are needed, in any order. */
  private Plan only(Plan plan, Set<Column> needed) {
    Plan pruned = atLeast(plan, needed);
    return keep(pruned, pruned.columns().stream().filter(needed::contains).toList());
  }

  private Plan atLeast(Plan plan, Set<Column> needed) {
    return plan.accept(new Step(needed));
  }

  /** Prunes one operator. The result has the needed columns, and perhaps others. */
  private final class Step implements Plan.Visitor<Plan> {
    private final Set<Column> needed;

    Step(Set<Column> needed) {
      this.needed = needed;
    }

    @Override
    public Plan visit(Plan.Scan scan) {
      List<Integer> used = used(scan.columns(), needed);
      return new Plan.Scan(scan.source(), pick(scan.fields(), used), pick(scan.columns(), used));
    }

    @Override
    public Plan visit(Plan.Series series) {
      return series;
    }

    @Override
    public Plan visit(Plan.Filter filter) {
      return reading(filter, readByExpressions(filter));
    }

    @Override
    public Plan visit(Plan.Project project) {
      List<Assignment> kept =
          project.assignments().stream().filter(a -> needed.contains(a.column())).toList();
      Set<Column> read = new HashSet<>();
      kept.forEach(assignment -> Exprs.addColumns(assignment.value(), read));
      return merged(atLeast(project.input(), read), kept);
    }

    @Override
    public Plan visit(Plan.Join join) {
      if (join.mark() != null && !needed.contains(join.mark().column())) {
        return atLeast(join.left(), needed);
      }
      Set<Column> read = with(needed, readByExpressions(join));
      join.keys().forEach(key -> read.addAll(List.of(key.left(), key.right())));
      Plan right = only(join.right(), read);
      if (Plans.isLateral(join)) {
        read.addAll(Plans.readAmong(right, join.left().columns()));
      }
      return join.withInputs(List.of(only(join.left(), read), right));
    }

    @Override
    public Plan visit(Plan.Aggregate aggregate) {
      Plan.Aggregate trimmed =
          new Plan.Aggregate(aggregate.input(), aggregate.keys(), usedCalls(aggregate.calls()));
      return reading(trimmed, trimmed.columnsRead());
    }

    @Override
    public Plan visit(Plan.GroupingSets sets) {
      Plan.GroupingSets trimmed =
          new Plan.GroupingSets(
              sets.input(), sets.keys(), sets.sets(), sets.setIndex(), usedCalls(sets.calls()));
      return reading(trimmed, trimmed.columnsRead());
    }

    @Override
    public Plan visit(Plan.Window window) {
      List<WindowCall> calls =
          window.calls().stream().filter(call -> needed.contains(call.call().output())).toList();
      Plan.Window trimmed =
          new Plan.Window(window.input(), window.partition(), window.order(), calls);
      return calls.isEmpty()
          ? atLeast(window.input(), needed)
          : reading(trimmed, trimmed.columnsRead());
    }

    @Override
    public Plan visit(Plan.Sort sort) {
      return reading(sort, sort.keys().stream().map(Plan.SortKey::column).toList());
    }

    @Override
    public Plan visit(Plan.Limit limit) {
      return reading(limit, readByExpressions(limit));
    }

    @Override
    public Plan visit(Plan.UnionAll union) {
      List<Integer> used = used(union.columns(), needed);
      List<Plan> inputs =
          union.inputs().stream()
              .map(input -> exactly(input, pick(input.columns(), used)))
              .toList();
      return new Plan.UnionAll(inputs, pick(union.columns(), used));
    }

    @Override
    public Plan visit(Plan.Unnest unnest) {
      return reading(unnest, unnest.collections());
    }

    @Override
    public Plan visit(Plan.Share share) {
      Plan body = atLeast(share.body(), needed);
      Set<Integer> fields = rereadFields.remove(share.id());
      if (fields == null) {
        return body;
      }
      List<Integer> used = List.copyOf(fields);
      Plan definition = exactly(share.definition(), pick(share.definition().columns(), used));
      return new Plan.Share(share.id(), definition, renumber(body, share.id(), used));
    }

    @Override
    public Plan visit(Plan.Recursive recursive) {
      return whole(recursive);
    }

    @Override
    public Plan visit(Plan.Reread reread) {
      List<Integer> used = used(reread.columns(), needed);
      rereadFields
          .computeIfAbsent(reread.id(), id -> new TreeSet<>())
          .addAll(pick(reread.fields(), used));
      return new Plan.Reread(
          reread.id(), pick(reread.fields(), used), pick(reread.columns(), used));
    }

    @Override
    public Plan visit(Plan.Write write) {
      return whole(write);
    }

    /** The operator over just what is needed above it, and what it reads itself. */
    private Plan reading(Plan.Unary plan, Collection<Column> read) {
      return plan.withInput(only(plan.input(), with(needed, read)));
    }

    /** For an operator that takes its inputs' columns by position. */
    private Plan whole(Plan plan) {
      return Plans.mapInputs(plan, input -> exactly(input, input.columns()));
    }

    private List<AggregateCall> usedCalls(List<AggregateCall> calls) {
      return calls.stream().filter(call -> needed.contains(call.output())).toList();
    }
  }

  private static Set<Column> readByExpressions(Plan plan) {
    Set<Column> read = new HashSet<>();
    Plans.expressions(plan).forEach(expression -> Exprs.addColumns(expression, read));
    return read;
  }

  private static Plan renumber(Plan plan, int id, List<Integer> used) {
    if (plan instanceof Plan.Reread reread && reread.id() == id) {
      return new Plan.Reread(
          id, reread.fields().stream().map(used::indexOf).toList(), reread.columns());
    }
    return Plans.mapInputs(plan, input -> renumber(input, id, used));
  }

  private static Plan keep(Plan plan, List<Column> columns) {
    return merged(plan, columns.stream().map(Assignment::keep).toList());
  }

  /** A projection, fused with one below it unless that would compute a value twice. */
  private static Plan merged(Plan input, List<Assignment> assignments) {
    if (input instanceof Plan.Project below) {
      Map<Column, Expr> values = Plans.computed(below);
      Set<Column> seen = new HashSet<>();
      boolean repeats = false;
      for (Assignment assignment : assignments) {
        repeats |=
            Exprs.contains(
                assignment.value(),
                part ->
                    part instanceof Column column
                        && !values.getOrDefault(column, column).arguments().isEmpty()
                        && !seen.add(column));
      }
      if (!repeats && !Plans.hasVolatile(below)) {
        return merged(
            below.input(),
            assignments.stream()
                .map(a -> new Assignment(a.column(), Exprs.substitute(a.value(), values)))
                .toList());
      }
    }
    Plan.Project project = new Plan.Project(input, assignments);
    return Plans.computed(project).isEmpty() && project.columns().equals(input.columns())
        ? input
        : project;
  }

  private static Set<Column> with(Set<Column> some, Collection<Column> more) {
    Set<Column> all = new HashSet<>(some);
    all.addAll(more);
    return all;
  }

  private static List<Integer> used(List<Column> columns, Set<Column> needed) {
    List<Integer> positions = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      if (needed.contains(columns.get(i))) {
        positions.add(i);
      }
    }
    return positions;
  }

  private static <T> List<T> pick(List<T> all, List<Integer> positions) {
    return positions.stream().map(all::get).toList();
  }
}
