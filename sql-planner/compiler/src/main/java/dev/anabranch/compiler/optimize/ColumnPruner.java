package dev.anabranch.compiler.optimize;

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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Drops each column right after its last use, and never reads or computes one that has none. */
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
    if (plan instanceof Plan.Scan scan) {
      List<Integer> used = used(scan.columns(), needed);
      return new Plan.Scan(scan.source(), pick(scan.fields(), used), pick(scan.columns(), used));
    } else if (plan instanceof Plan.Reread reread) {
      List<Integer> used = used(reread.columns(), needed);
      rereadFields
          .computeIfAbsent(reread.id(), id -> new TreeSet<>())
          .addAll(pick(reread.fields(), used));
      return new Plan.Reread(
          reread.id(), pick(reread.fields(), used), pick(reread.columns(), used));
    } else if (plan instanceof Plan.Project project) {
      return project(project, needed);
    } else if (plan instanceof Plan.Join join) {
      return join(join, needed);
    } else if (plan instanceof Plan.UnionAll union) {
      List<Integer> used = used(union.columns(), needed);
      List<Plan> inputs =
          union.inputs().stream()
              .map(input -> exactly(input, pick(input.columns(), used)))
              .toList();
      return new Plan.UnionAll(inputs, pick(union.columns(), used));
    } else if (plan instanceof Plan.Share share) {
      return share(share, needed);
    } else if (plan instanceof Plan.Recursive || plan instanceof Plan.Write) {
      return Plans.mapInputs(plan, input -> exactly(input, input.columns()));
    } else if (plan instanceof Plan.Unary unary) {
      Plan.Unary trimmed = withoutUnusedCalls(unary, needed);
      if (trimmed instanceof Plan.Window window && window.calls().isEmpty()) {
        return atLeast(window.input(), needed);
      }
      return Plans.withInput(trimmed, only(trimmed.input(), with(needed, inputColumnsOf(trimmed))));
    }
    return plan;
  }

  private static Plan.Unary withoutUnusedCalls(Plan.Unary plan, Set<Column> needed) {
    if (plan instanceof Plan.Aggregate p) {
      return new Plan.Aggregate(p.input(), p.keys(), usedCalls(p.calls(), needed));
    } else if (plan instanceof Plan.GroupingSets p) {
      return new Plan.GroupingSets(
          p.input(), p.keys(), p.sets(), p.setIndex(), usedCalls(p.calls(), needed));
    } else if (plan instanceof Plan.Window p) {
      List<WindowCall> calls =
          p.calls().stream().filter(c -> needed.contains(c.call().output())).toList();
      return new Plan.Window(p.input(), p.partition(), p.order(), calls);
    }
    return plan;
  }

  private static List<AggregateCall> usedCalls(List<AggregateCall> calls, Set<Column> needed) {
    return calls.stream().filter(call -> needed.contains(call.output())).toList();
  }

  /** The columns that an operator itself reads. */
  static Set<Column> inputColumnsOf(Plan plan) {
    Set<Column> read = new LinkedHashSet<>();
    Plans.expressions(plan).forEach(expression -> Exprs.addColumns(expression, read));
    if (plan instanceof Plan.Aggregate aggregate) {
      read.addAll(aggregate.keys());
      aggregate.calls().forEach(call -> addColumns(call, read));
    } else if (plan instanceof Plan.GroupingSets sets) {
      sets.keys().forEach(key -> Exprs.addColumns(key.value(), read));
      sets.calls().forEach(call -> addColumns(call, read));
    } else if (plan instanceof Plan.Window window) {
      read.addAll(window.partition());
      window.order().forEach(key -> read.add(key.column()));
      for (WindowCall call : window.calls()) {
        addColumns(call.call(), read);
        for (WindowCall.Bound bound : List.of(call.frame().start(), call.frame().end())) {
          if (bound.value() != null) {
            read.add(bound.value());
          }
        }
      }
    } else if (plan instanceof Plan.Sort sort) {
      sort.keys().forEach(key -> read.add(key.column()));
    } else if (plan instanceof Plan.Unnest unnest) {
      read.addAll(unnest.collections());
    } else if (plan instanceof Plan.Join join) {
      join.keys().forEach(key -> read.addAll(List.of(key.left(), key.right())));
    }
    return read;
  }

  private static void addColumns(AggregateCall call, Set<Column> read) {
    read.addAll(call.arguments());
    call.order().forEach(key -> read.add(key.column()));
    if (call.filter() != null) {
      read.add(call.filter());
    }
  }

  private Plan project(Plan.Project project, Set<Column> needed) {
    List<Assignment> kept =
        project.assignments().stream().filter(a -> needed.contains(a.column())).toList();
    Set<Column> read = new HashSet<>();
    kept.forEach(assignment -> Exprs.addColumns(assignment.value(), read));
    return merged(atLeast(project.input(), read), kept);
  }

  private Plan join(Plan.Join join, Set<Column> needed) {
    if (join.mark() != null && !needed.contains(join.mark().column())) {
      return atLeast(join.left(), needed);
    }
    Set<Column> read = with(needed, inputColumnsOf(join));
    Plan right = only(join.right(), read);
    if (Plans.isLateral(join)) {
      read.addAll(Plans.readAmong(right, join.left().columns()));
    }
    return Plans.withInputs(join, List.of(only(join.left(), read), right));
  }

  private Plan share(Plan.Share share, Set<Column> needed) {
    Plan body = atLeast(share.body(), needed);
    Set<Integer> fields = rereadFields.remove(share.id());
    if (fields == null) {
      return body;
    }
    List<Integer> used = List.copyOf(fields);
    Plan definition = exactly(share.definition(), pick(share.definition().columns(), used));
    return new Plan.Share(share.id(), definition, renumber(body, share.id(), used));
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
