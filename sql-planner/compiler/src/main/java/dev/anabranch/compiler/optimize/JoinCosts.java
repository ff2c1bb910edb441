package dev.anabranch.compiler.optimize;

import dev.anabranch.compiler.optimize.Estimate.Spread;
import dev.anabranch.compiler.optimize.JoinGraph.Condition;
import dev.anabranch.compiler.optimize.JoinGraph.Relation;
import dev.anabranch.compiler.rewrite.Equality;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says which sets of a graph's relations may be joined, and guesses the rows and the work. */
final class JoinCosts {
  /** A row put into a hash table costs about as much as this many looked up in it. */
  private static final double BUILD_WEIGHT = 3;

  /** One way to join a set of relations. A leaf has no inputs. */
  record Tree(
      long relations, double rows, double cost, @Nullable Tree left, @Nullable Tree right) {}

  /** A set of equal columns: for each, its relation and its number of values. */
  private record Key(long relations, int[] owners, double[] domains) {
    double smallestDomain(long side) {
      double smallest = Double.MAX_VALUE;
      for (int i = 0; i < owners.length; i++) {
        smallest = (side >>> owners[i] & 1) == 0 ? smallest : Math.min(smallest, domains[i]);
      }
      return smallest;
    }
  }

  private final JoinGraph graph;
  private final List<Estimate> estimates = new ArrayList<>();
  private final List<Key> keys = new ArrayList<>();
  private final double[] selectivities;
  private final boolean[] hashable;
  private final double[] rowsPerLeftRow;
  private long attachments;

  JoinCosts(JoinGraph graph, Estimator estimator) {
    this.graph = graph;
    graph.relations.forEach(relation -> estimates.add(estimator.of(relation.plan())));
    double largest = estimates.stream().mapToDouble(Estimate::unfilteredRows).max().orElse(1);
    Estimate all = new Estimate(largest, largest, this::spread);
    for (Set<Column> columns : graph.equalColumns) {
      int[] owners = columns.stream().mapToInt(graph::ownerOf).toArray();
      long relations = columns.stream().mapToLong(graph::relationsOf).reduce(0, (a, b) -> a | b);
      keys.add(
          new Key(
              relations,
              owners,
              columns.stream().mapToDouble(c -> domainAmong(c, columns)).toArray()));
    }
    selectivities =
        graph.conditions.stream().mapToDouble(c -> Selectivity.of(c.test(), all)).toArray();
    hashable = new boolean[selectivities.length];
    for (int i = 0; i < hashable.length; i++) {
      Equality equality = Equality.of(graph.conditions.get(i).test());
      hashable[i] =
          equality != null
              && (graph.relationsOf(equality.left()) & graph.relationsOf(equality.right())) == 0;
    }
    rowsPerLeftRow = new double[estimates.size()];
    for (int i = 0; i < rowsPerLeftRow.length; i++) {
      Relation relation = graph.relations.get(i);
      Plan.Join join = relation.join();
      if (join != null) {
        attachments |= 1L << i;
        Estimator.Matches matches =
            Estimator.matchesPerLeftRow(
                all, estimates.get(i), relation.plan().columns(), join.filter());
        rowsPerLeftRow[i] = Estimator.rowsPerLeftRow(join.kind(), matches);
      }
    }
  }

  private Spread spread(Column column) {
    return graph.ownerOf(column) < 0
        ? Spread.of(1)
        : estimates.get(graph.ownerOf(column)).spread(column);
  }

  /**
   * How many values a key draws from. A calendar of 200 years, filtered to one, is taken to have
   * that one among the few that the table it joins spans: nobody asks for a year without data.
   */
  private double domainAmong(Column column, Set<Column> equal) {
    Spread own = spread(column);
    double share = 1;
    for (Column other : equal) {
      double overlap =
          Math.min(own.max(), spread(other).max()) - Math.max(own.min(), spread(other).min());
      share = overlap > 0 ? Math.min(share, overlap / (own.max() - own.min())) : share;
    }
    double within = own.domain() * share;
    return estimates.get(graph.ownerOf(column)).rows() <= within ? within : own.domain();
  }

  Tree leaf(int relation) {
    return new Tree(1L << relation, estimates.get(relation).rows(), 0, null, null);
  }

  /** Whether the tree is an attachment that has not been joined yet. */
  boolean isLoose(Tree tree) {
    return tree.left() == null && (tree.relations() & attachments) != 0;
  }

  /** Whether a condition is first due where these two trees meet. */
  boolean isDue(Condition condition, Tree left, Tree right) {
    long read = condition.relations();
    return (read & ~(left.relations() | right.relations())) == 0
        && !hasApplied(left, read)
        && !hasApplied(right, read);
  }

  private boolean hasApplied(Tree tree, long read) {
    return (read & ~tree.relations()) == 0 && tree.left() != null;
  }

  /** The two joined; null if that is not allowed, or if nothing links them and that is required. */
  @Nullable Tree join(Tree left, Tree right, boolean mustBeLinked) {
    if (isLoose(left)) {
      return isLoose(right) ? null : join(right, left, mustBeLinked);
    }
    boolean linked;
    double rows;
    if (isLoose(right)) {
      int index = Long.numberOfTrailingZeros(right.relations());
      if ((graph.relations.get(index).required() & ~left.relations()) != 0) {
        return null;
      }
      linked = true;
      rows = left.rows() * rowsPerLeftRow[index];
    } else {
      double divisor = keyDomain(left.relations(), right.relations());
      linked = divisor > 0;
      rows = left.rows() * right.rows() / Math.max(1, divisor);
    }
    double pairs = rows;
    for (int i = 0; i < selectivities.length; i++) {
      Condition condition = graph.conditions.get(i);
      if (isDue(condition, left, right)) {
        linked |=
            (condition.relations() & left.relations()) != 0
                && (condition.relations() & right.relations()) != 0;
        rows *= selectivities[i];
        pairs *= hashable[i] ? selectivities[i] : 1;
      }
    }
    if (mustBeLinked && !linked) {
      return null;
    }
    double work =
        BUILD_WEIGHT * Math.min(left.rows(), right.rows())
            + Math.max(left.rows(), right.rows())
            + pairs;
    return new Tree(
        left.relations() | right.relations(),
        Math.max(1, rows),
        left.cost() + right.cost() + work,
        left,
        right);
  }

  /** How many values the keys between two sets take together; 0 if there is no key. */
  private double keyDomain(long left, long right) {
    double product = 1;
    double largest = 0;
    long holdAll = left | right;
    for (Key key : keys) {
      if ((key.relations() & left) != 0 && (key.relations() & right) != 0) {
        double domain = Math.max(key.smallestDomain(left), key.smallestDomain(right));
        product *= domain;
        largest = Math.max(largest, domain);
        holdAll &= key.relations();
      }
    }
    if (product > largest && (holdAll & left) != 0 && (holdAll & right) != 0) {
      // The columns of a composite key are not independent: a table has only so many combinations.
      for (long rest = holdAll; rest != 0; rest &= rest - 1) {
        product =
            Math.min(product, estimates.get(Long.numberOfTrailingZeros(rest)).unfilteredRows());
      }
    }
    return largest == 0 ? 0 : Math.max(largest, product);
  }

  /** The column of a side's largest relation, where a filter from the other side saves the most. */
  @Nullable Column bestKey(Set<Column> equal, long side) {
    Column best = null;
    double bestRows = -1;
    for (Column column : equal) {
      int owner = graph.ownerOf(column);
      if ((side >>> owner & 1) != 0 && estimates.get(owner).rows() > bestRows) {
        best = column;
        bestRows = estimates.get(owner).rows();
      }
    }
    return best;
  }
}
