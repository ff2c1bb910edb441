package dev.anabranch.engine.pipeline;

import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.join.HashJoin;
import dev.anabranch.engine.join.JoinSpec;
import dev.anabranch.engine.join.LateralJoin;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.Transform;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import dev.anabranch.engine.plan.Plan.JoinKey;
import dev.anabranch.engine.plan.Plan.JoinKind;
import dev.anabranch.engine.plan.Plan.JoinMethod;
import dev.anabranch.engine.scan.RuntimeFilter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Compiles one join: lays out each side's columns, and pushes runtime filters down to them. */
final class JoinCompiler {
  private final PlanCompiler compiler;
  private final Plan.Join join;
  private final Demand demand;
  private final OperatorContext context;
  private final Expr test;
  private final List<Column> marks;

  JoinCompiler(PlanCompiler compiler, Plan.Join join, Demand demand, OperatorContext context) {
    this.compiler = compiler;
    this.join = join;
    this.demand = demand;
    this.context = context;
    Plan.Mark mark = join.mark();
    this.test = mark == null ? Exprs.TRUE : mark.test();
    this.marks = mark == null ? List.of() : List.of(mark.column());
  }

  Compiled compile() {
    return join.method() == JoinMethod.LATERAL ? lateral() : hashed();
  }

  private Compiled lateral() {
    List<Expr> conditions = new ArrayList<>();
    for (JoinKey key : join.keys()) {
      String equality = key.nullsMatch() ? "is not distinct from" : "=";
      conditions.add(Exprs.test(equality, key.left(), key.right()));
    }
    conditions.add(join.filter());
    Expr condition = Exprs.and(conditions);
    Plan matches =
        condition.equals(Exprs.TRUE) ? join.right() : new Plan.Filter(join.right(), condition);
    Plan right =
        marks.isEmpty()
            ? matches
            : new Plan.Project(matches, List.of(new Assignment(marks.get(0), test)));
    List<Column> added = marks.isEmpty() ? Demand.within(demand.columns(), right) : marks;
    List<Column> left = join.left().columns();
    Transform loop =
        new LateralJoin(
            join.kind(),
            left,
            Batches.types(added),
            serial -> compiler.in(serial).compile(right, Demand.of(added)),
            context);
    return new Compiled(
        compiler.compile(join.left(), Demand.of(left, demand.filters())).through(loop),
        Demand.concat(left, added));
  }

  private Compiled hashed() {
    Side left = new Side(join.left());
    Side right = new Side(join.right());
    for (JoinKey key : join.keys()) {
      left.leading.add(key.left());
      right.leading.add(key.right());
    }
    int compared = hashTest(left, right);
    boolean buildsLeft = join.method() == JoinMethod.BUILD_LEFT;
    Side build = buildsLeft ? left : right;
    Side probe = buildsLeft ? right : left;
    List<Column> outputs = new ArrayList<>(demand.columns());
    outputs.removeAll(marks);
    outputs.addAll(marks);
    JoinSpec spec =
        new JoinSpec(
            join.kind(),
            buildsLeft,
            build.columns(),
            probe.columns(),
            join.keys().stream().map(JoinKey::nullsMatch).toList(),
            compared,
            join.filter(),
            test,
            outputs);
    List<RuntimeFilter.On> crossed = passFilters(left, right);
    Map<Integer, RuntimeFilter> own = new HashMap<>();
    for (int key = 0; key < join.keys().size(); key++) {
      if (compiler.prunes() && !spec.keepsUnmatchedProbe() && !join.keys().get(key).nullsMatch()) {
        RuntimeFilter filter = new RuntimeFilter(false);
        own.put(key, filter);
        probe.filters.add(new RuntimeFilter.On(probe.leading.get(key), filter));
      }
    }
    Operator operator = new HashJoin(spec, build.compile(), probe.compile(), own, context);
    return new Compiled(operator, outputs).guardedBy(crossed);
  }

  /**
   * Pushes the runtime filters from above down to the sides, and through equal keys to the other
   * side. Returns those that must be applied again above the join: they remove right rows, so a
   * left row that fails them could otherwise come out wrongly as unmatched.
   */
  private List<RuntimeFilter.On> passFilters(Side left, Side right) {
    List<RuntimeFilter.On> crossed = new ArrayList<>();
    if (join.kind() == JoinKind.FULL) {
      return crossed;
    }
    left.filters.addAll(demand.filters());
    if (join.kind() == JoinKind.INNER) {
      right.filters.addAll(demand.filters());
    }
    for (JoinKey key : join.keys()) {
      for (RuntimeFilter.On on : demand.filtersOn(List.of(key.left()))) {
        right.filters.add(new RuntimeFilter.On(key.right(), on.filter()));
        if (join.kind() != JoinKind.INNER && join.kind() != JoinKind.SEMI) {
          crossed.add(on);
        }
      }
      if (join.kind() == JoinKind.INNER) {
        for (RuntimeFilter.On on : demand.filtersOn(List.of(key.right()))) {
          left.filters.add(new RuntimeFilter.On(key.left(), on.filter()));
        }
      }
    }
    return crossed;
  }

  /**
   * If the mark's test is only equalities between the sides, adds their operands as columns to hash
   * on. Returns how many pairs that makes.
   */
  private int hashTest(Side left, Side right) {
    List<List<Expr>> pairs = new ArrayList<>();
    for (Expr conjunct : Exprs.conjuncts(test)) {
      if (!(conjunct instanceof Expr.Call call && call.function().equals("="))) {
        return 0;
      }
      Expr first = call.arguments().get(0);
      Expr second = call.arguments().get(1);
      if (first.type().kind().isNested() || !Functions.isDeterministic(conjunct)) {
        return 0;
      } else if (!right.isReadBy(first) && !left.isReadBy(second)) {
        pairs.add(List.of(first, second));
      } else if (!left.isReadBy(first) && !right.isReadBy(second)) {
        pairs.add(List.of(second, first));
      } else {
        return 0;
      }
    }
    for (List<Expr> pair : pairs) {
      left.lead(pair.get(0));
      right.lead(pair.get(1));
    }
    return pairs.size();
  }

  private final class Side {
    final List<Column> leading = new ArrayList<>();
    final List<RuntimeFilter.On> filters = new ArrayList<>();
    private Plan plan;

    Side(Plan plan) {
      this.plan = plan;
    }

    boolean isReadBy(Expr expression) {
      return Exprs.contains(expression, plan.columns()::contains);
    }

    void lead(Expr value) {
      if (value instanceof Column column && isReadBy(column)) {
        leading.add(column);
      } else {
        Column column = new Column("compared", value.type());
        plan = Plan.Project.extend(plan, List.of(new Assignment(column, value)));
        leading.add(column);
      }
    }

    List<Column> columns() {
      List<Column> read = new ArrayList<>(demand.columns());
      Exprs.addColumns(join.filter(), read);
      Exprs.addColumns(test, read);
      return Demand.union(leading, Demand.within(read, plan));
    }

    Operator compile() {
      return compiler.compile(plan, Demand.of(columns(), filters.stream().distinct().toList()));
    }
  }
}
