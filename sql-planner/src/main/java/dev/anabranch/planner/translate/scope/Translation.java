package dev.anabranch.planner.translate.scope;

import dev.anabranch.planner.validate.Conversions;
import dev.anabranch.storage.error.SqlState;
import java.util.function.BiFunction;
import org.apache.calcite.sql.SqlNode;

/** What all parts of one statement share while they are translated. */
public final class Translation {
  /** Every later pass recurses as deep as the tree, and must fit in an ordinary thread's stack. */
  private static final int MAX_DEPTH = 600;

  private static final int QUERY_DEPTH = 4;

  private final Conversions conversions;
  private final BiFunction<SqlNode, Environment, Query> queries;
  private int depth;
  private int sharedPlans;

  public Translation(Conversions conversions, BiFunction<SqlNode, Environment, Query> queries) {
    this.conversions = conversions;
    this.queries = queries;
  }

  public Conversions conversions() {
    return conversions;
  }

  Query query(SqlNode query, Environment environment) {
    descend(QUERY_DEPTH);
    Query translated = queries.apply(query, environment);
    descend(-QUERY_DEPTH);
    return translated;
  }

  /** Goes down some levels of the tree, or back up. */
  public void descend(int levels) {
    depth += levels;
    if (depth > MAX_DEPTH) {
      throw SqlState.TOO_COMPLEX.error(
          "The statement is nested too deeply: the limit is %d levels of expressions or joins, or %d of"
              + " subqueries and views.",
          MAX_DEPTH, MAX_DEPTH / QUERY_DEPTH);
    }
  }

  public int nextSharedId() {
    return sharedPlans++;
  }
}
