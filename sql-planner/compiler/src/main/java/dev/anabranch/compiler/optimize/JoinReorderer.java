package dev.anabranch.compiler.optimize;

import dev.anabranch.compiler.optimize.JoinCosts.Tree;
import dev.anabranch.compiler.rewrite.Equality;
import dev.anabranch.compiler.rewrite.Plans;
import dev.anabranch.compiler.rewrite.Simplifier;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.JoinKind;
import dev.anabranch.engine.plan.Plan.JoinMethod;
import dev.anabranch.storage.error.Cancellation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Join ordering: rebuilds each tree of joins in the order that {@link JoinSearch} finds cheapest,
 * with the smaller input of each join as its build side.
 *
 * <pre>
 * Join(Join(item, order), Filter(city = 'Oslo', customer))
 *   =&gt;  Join(item, Join(order, Filter(city = 'Oslo', customer)))
 * </pre>
 */
final class JoinReorderer {
  private final Estimator estimator;
  private final Cancellation cancellation;

  JoinReorderer(Simplifier simplifier, Cancellation cancellation) {
    this.estimator = new Estimator(simplifier);
    this.cancellation = cancellation;
  }

  Plan apply(Plan plan) {
    if (plan instanceof Plan.Share share) {
      Plan definition = apply(share.definition());
      estimator.share(share.id(), definition);
      return new Plan.Share(share.id(), definition, apply(share.body()));
    }
    Plan top =
        plan instanceof Plan.Filter filter && !Plans.hasVolatile(filter) ? filter.input() : plan;
    if (!JoinGraph.isReorderable(top)) {
      Plan result = Plans.mapInputs(plan, this::apply);
      return result instanceof Plan.Join join && !Plans.isLateral(join)
          ? buildingSmallerSide(join)
          : result;
    }
    JoinGraph graph = new JoinGraph(plan, this::apply);
    JoinCosts costs = new JoinCosts(graph, estimator);
    Tree best = JoinSearch.cheapest(graph.relations.size(), costs, cancellation);
    return Plans.project(build(best, graph, costs), plan.columns(), graph.computed);
  }

  private Plan build(Tree tree, JoinGraph graph, JoinCosts costs) {
    Tree leftTree = tree.left();
    Tree rightTree = tree.right();
    if (leftTree == null || rightTree == null) {
      return leaf(Long.numberOfTrailingZeros(tree.relations()), graph);
    }
    Plan left = build(leftTree, graph, costs);
    Plan right = build(rightTree, graph, costs);
    List<Expr> conditions = new ArrayList<>();
    for (Set<Column> equal : graph.equalColumns) {
      Column leftKey = costs.bestKey(equal, leftTree.relations());
      Column rightKey = costs.bestKey(equal, rightTree.relations());
      if (leftKey != null && rightKey != null) {
        conditions.add(new Equality(leftKey, rightKey, false).toExpr());
      }
    }
    graph.conditions.stream()
        .filter(c -> costs.isDue(c, leftTree, rightTree))
        .forEach(c -> conditions.add(c.test()));
    Plan.Join attached =
        costs.isLoose(rightTree)
            ? graph.relations.get(Long.numberOfTrailingZeros(rightTree.relations())).join()
            : null;
    if (attached != null) {
      return Plans.filter(
          buildingSmallerSide(attached.withInputs(List.of(left, right))), conditions);
    }
    // An inner join is symmetric, so the smaller side simply goes right.
    boolean swap = leftTree.rows() < rightTree.rows();
    Plan.Join join =
        Plan.Join.of(
            JoinKind.INNER, swap ? right : left, swap ? left : right, Exprs.and(conditions));
    estimator.setRows(join, tree.rows());
    return join;
  }

  /**
   * A join compares one column of each side, so equal columns of one relation are compared here.
   */
  private static Plan leaf(int relation, JoinGraph graph) {
    List<Expr> conditions = new ArrayList<>();
    for (Set<Column> equal : graph.equalColumns) {
      List<Column> own =
          equal.stream().filter(column -> graph.ownerOf(column) == relation).toList();
      for (int i = 1; i < own.size(); i++) {
        conditions.add(new Equality(own.get(0), own.get(i), false).toExpr());
      }
    }
    return Plans.filter(graph.relations.get(relation).plan(), conditions);
  }

  private Plan buildingSmallerSide(Plan.Join join) {
    // Building the left side loses its order and needs a second pass, so it must be clearly
    // smaller.
    boolean leftIsSmaller =
        2 * estimator.of(join.left()).rows() < estimator.of(join.right()).rows();
    return new Plan.Join(
        join.kind(),
        join.left(),
        join.right(),
        join.keys(),
        join.filter(),
        join.mark(),
        leftIsSmaller ? JoinMethod.BUILD_LEFT : JoinMethod.BUILD_RIGHT);
  }
}
