package dev.anabranch.compiler.optimize;

import dev.anabranch.compiler.optimize.Estimate.Spread;
import dev.anabranch.compiler.rewrite.Equality;
import dev.anabranch.compiler.rewrite.Plans;
import dev.anabranch.compiler.rewrite.Simplifier;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.JoinKind;
import dev.anabranch.storage.source.FieldEstimate;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Cardinality estimation: guesses each operator's output from the statistics of the sources below
 * it.
 */
final class Estimator implements Plan.Visitor<Estimate> {
  private static final double UNKNOWN_ROWS = 1000;
  private static final double ELEMENTS_PER_LIST = 5;
  private static final double LEAST_LEFT_BY_ANTI_JOIN = 0.2;

  private final IdentityHashMap<Plan, Estimate> estimates = new IdentityHashMap<>();
  private final Map<Integer, Plan> shared = new HashMap<>();

  private final Simplifier simplifier;

  Estimator(Simplifier simplifier) {
    this.simplifier = simplifier;
  }

  void share(int id, Plan definition) {
    shared.put(id, definition);
  }

  /** Records a row count that join ordering has already worked out. */
  void setRows(Plan.Join join, double rows) {
    estimates.put(join, sideBySide(join, rows));
  }

  Estimate of(Plan plan) {
    Estimate estimate = estimates.get(plan);
    if (estimate == null) {
      estimate = plan.accept(this);
      estimates.put(plan, estimate);
    }
    return estimate;
  }

  @Override
  public Estimate visit(Plan.Scan scan) {
    double rows = scan.source().estimatedRows();
    return new Estimate(
        rows,
        rows,
        column -> {
          int position = scan.columns().indexOf(column);
          FieldEstimate field =
              position < 0
                  ? FieldEstimate.UNKNOWN
                  : scan.source().estimate(scan.fields().get(position));
          double distinct =
              Double.isNaN(field.distinct()) ? rows : Math.min(rows, field.distinct());
          return new Spread(
              Math.max(1, distinct),
              field.nullFraction(),
              Selectivity.position(field.min()),
              Selectivity.position(field.max()));
        });
  }

  @Override
  public Estimate visit(Plan.Series series) {
    double rows =
        (Selectivity.number(series.stop()) - Selectivity.number(series.start()))
            / Selectivity.number(series.step());
    return opaque(Double.isFinite(rows) ? rows + 1 : UNKNOWN_ROWS);
  }

  @Override
  public Estimate visit(Plan.Filter filter) {
    return Selectivity.filter(of(filter.input()), simplifier.peek(filter.condition()));
  }

  @Override
  public Estimate visit(Plan.Project project) {
    Estimate input = of(project.input());
    Map<Column, Expr> values = Plans.computed(project);
    return new Estimate(
        input.rows(), input.unfilteredRows(), c -> input.spread(values.getOrDefault(c, c)));
  }

  @Override
  public Estimate visit(Plan.Join join) {
    Estimate left = of(join.left());
    Matches matches =
        matchesPerLeftRow(left, of(join.right()), join.right().columns(), join.filter());
    double padded = join.kind() == JoinKind.FULL ? of(join.right()).rows() : 0;
    return sideBySide(join, left.rows() * rowsPerLeftRow(join.kind(), matches) + padded);
  }

  @Override
  public Estimate visit(Plan.Aggregate aggregate) {
    return groups(of(aggregate.input()), aggregate.keys());
  }

  @Override
  public Estimate visit(Plan.GroupingSets sets) {
    return opaque(
        groups(of(sets.input()), sets.keys().stream().map(Plan.Assignment::value).toList()).rows());
  }

  @Override
  public Estimate visit(Plan.Window window) {
    return of(window.input());
  }

  @Override
  public Estimate visit(Plan.Sort sort) {
    return of(sort.input());
  }

  @Override
  public Estimate visit(Plan.Limit limit) {
    Estimate input = of(limit.input());
    return simplifier.peek(limit.count()) instanceof Expr.Literal literal
            && literal.value() instanceof Long count
        ? input.withRows(Math.min(count.doubleValue(), input.rows()))
        : input;
  }

  @Override
  public Estimate visit(Plan.UnionAll union) {
    double rows = union.inputs().stream().mapToDouble(input -> of(input).rows()).sum();
    return new Estimate(
        rows,
        union.inputs().stream().mapToDouble(input -> of(input).unfilteredRows()).sum(),
        column -> {
          int position = union.columns().indexOf(column);
          Spread widest = Spread.of(position < 0 ? rows : 1);
          for (Plan input : position < 0 ? List.<Plan>of() : union.inputs()) {
            Spread spread = of(input).spread(input.columns().get(position));
            widest = spread.domain() > widest.domain() ? spread : widest;
          }
          return widest.withDomain(
              Math.max(widest.domain(), Math.min(rows, union.inputs().size())));
        });
  }

  @Override
  public Estimate visit(Plan.Unnest unnest) {
    return of(unnest.input()).withRows(of(unnest.input()).rows() * ELEMENTS_PER_LIST);
  }

  @Override
  public Estimate visit(Plan.Share share) {
    share(share.id(), share.definition());
    return of(share.body());
  }

  @Override
  public Estimate visit(Plan.Recursive recursive) {
    return opaque(UNKNOWN_ROWS);
  }

  @Override
  public Estimate visit(Plan.Reread reread) {
    Plan definition = shared.get(reread.id());
    if (definition == null) {
      return opaque(UNKNOWN_ROWS);
    }
    Estimate source = of(definition);
    return new Estimate(
        source.rows(),
        source.unfilteredRows(),
        column -> {
          int position = reread.columns().indexOf(column);
          return position < 0
              ? Spread.of(source.rows())
              : source.spread(definition.columns().get(reread.fields().get(position)));
        });
  }

  @Override
  public Estimate visit(Plan.Write write) {
    return of(write.input());
  }

  private static Estimate opaque(double rows) {
    return new Estimate(rows, rows, column -> Spread.of(rows));
  }

  private static Estimate groups(Estimate input, List<? extends Expr> keys) {
    double combinations = 1;
    for (Expr key : keys) {
      combinations *= input.spread(key).domain();
    }
    double rows = Math.min(combinations, input.rows());
    return new Estimate(
        rows,
        Math.min(combinations, input.unfilteredRows()),
        column -> keys.contains(column) ? input.spread(column) : Spread.of(rows));
  }

  private Estimate sideBySide(Plan.Join join, double rows) {
    Estimate left = of(join.left());
    Estimate right = of(join.right());
    return new Estimate(
        rows,
        join.kind().returnsRight()
            ? Math.max(left.unfilteredRows(), right.unfilteredRows())
            : left.unfilteredRows(),
        column -> (join.right().columns().contains(column) ? right : left).spread(column));
  }

  /** How many right rows match a left row, on average, and how likely it is that any does. */
  record Matches(double average, double chanceOfAny) {}

  static Matches matchesPerLeftRow(
      Estimate left, Estimate right, List<Column> rightColumns, Expr condition) {
    Set<Column> side = Set.copyOf(rightColumns);
    Estimate both =
        new Estimate(
            left.rows(), left.unfilteredRows(), c -> (side.contains(c) ? right : left).spread(c));
    double leftDomain = 1;
    double rightDomain = 1;
    double residual = 1;
    for (Expr part : Exprs.conjuncts(condition)) {
      Equality equality = Equality.across(part, side);
      if (equality == null) {
        residual *= Selectivity.of(part, both);
      } else {
        leftDomain =
            Math.min(left.unfilteredRows(), leftDomain * left.spread(equality.left()).domain());
        rightDomain =
            Math.min(right.unfilteredRows(), rightDomain * right.spread(equality.right()).domain());
      }
    }
    double domain = Math.max(leftDomain, rightDomain);
    double rows = right.rows() * residual;
    return new Matches(rows / domain, Math.min(rows, rightDomain) / domain);
  }

  static double rowsPerLeftRow(JoinKind kind, Matches matches) {
    return switch (kind) {
      case INNER -> matches.average();
      case LEFT, FULL -> Math.max(1, matches.average());
      case SEMI -> matches.chanceOfAny();
      case ANTI -> Math.max(LEAST_LEFT_BY_ANTI_JOIN, 1 - matches.chanceOfAny());
      case MARK, SINGLE -> 1;
    };
  }
}
