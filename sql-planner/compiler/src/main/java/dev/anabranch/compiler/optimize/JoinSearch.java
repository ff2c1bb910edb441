package dev.anabranch.compiler.optimize;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.optimize.JoinCosts.Tree;
import dev.anabranch.storage.error.Cancellation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Join enumeration: finds the cheapest order, by dynamic programming for few relations and greedily
 * for more. Trees may be bushy.
 *
 * <p>Take 1,000,000 items of 100,000 orders, and a filter that keeps 100 of their 10,000 customers.
 * By {@link JoinCosts}, a join costs 3 for each row hashed, 1 for each row probed and 1 for each
 * match. Each set of relations keeps its cheapest tree, built from those of its subsets:
 *
 * <pre>
 * set                         tree                              rows       cost
 * {order, customer}           order, customer                  1,000    101,300
 * {item, order}               item, order                  1,000,000  2,300,000
 * {item, customer}            none: it is a cross product
 * {item, order, customer}     (item, order), customer         10,000  3,310,300
 *                             item, (order, customer)         10,000  1,114,300  kept
 * </pre>
 *
 * <p>The greedy search ends at the same tree: it starts with the pair that gives the fewest rows.
 */
final class JoinSearch {
  private static final int MOST_SEARCHED_EXACTLY = 11;

  private JoinSearch() {}

  static Tree cheapest(int relations, JoinCosts costs, Cancellation cancellation) {
    Tree best = relations <= MOST_SEARCHED_EXACTLY ? exact(relations, costs) : null;
    return best != null ? best : greedy(relations, costs, cancellation);
  }

  /** Dynamic programming over subsets; null if only a cross product can connect them all. */
  private static @Nullable Tree exact(int relations, JoinCosts costs) {
    @Nullable Tree[] best = new Tree[1 << relations];
    for (int i = 0; i < relations; i++) {
      best[1 << i] = costs.leaf(i);
    }
    for (int set = 1; set < best.length; set++) {
      int others = set & (set - 1);
      for (int part = others; part > 0; part = (part - 1) & others) {
        Tree left = best[set ^ part];
        Tree right = best[part];
        Tree joined = left == null || right == null ? null : costs.join(left, right, true);
        Tree known = best[set];
        if (joined != null && (known == null || joined.cost() < known.cost())) {
          best[set] = joined;
        }
      }
    }
    return best[best.length - 1];
  }

  /** Again and again joins the pair with the smallest result. */
  private static Tree greedy(int relations, JoinCosts costs, Cancellation cancellation) {
    List<Tree> trees = new ArrayList<>();
    for (int i = 0; i < relations; i++) {
      trees.add(costs.leaf(i));
    }
    while (trees.size() > 1) {
      cancellation.check();
      Tree linked = smallestPair(trees, costs, true);
      Tree next = linked != null ? linked : requireNonNull(smallestPair(trees, costs, false));
      trees.removeIf(tree -> (tree.relations() & next.relations()) != 0);
      trees.add(next);
    }
    return trees.get(0);
  }

  private static @Nullable Tree smallestPair(
      List<Tree> trees, JoinCosts costs, boolean mustBeLinked) {
    Tree best = null;
    for (int i = 0; i < trees.size(); i++) {
      for (int j = i + 1; j < trees.size(); j++) {
        Tree joined = costs.join(trees.get(i), trees.get(j), mustBeLinked);
        best = joined != null && (best == null || joined.rows() < best.rows()) ? joined : best;
      }
    }
    return best;
  }
}
