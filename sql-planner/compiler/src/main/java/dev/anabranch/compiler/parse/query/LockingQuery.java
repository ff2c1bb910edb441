package dev.anabranch.compiler.parse.query;

import dev.anabranch.compiler.syntax.Locking;
import java.util.List;
import org.apache.calcite.sql.SqlOrderBy;

/** A query that ends in {@code FOR UPDATE} or the like. */
public final class LockingQuery extends SqlOrderBy {
  private final List<Locking> locks;

  public LockingQuery(SqlOrderBy ordered, List<Locking> locks) {
    super(
        ordered.getParserPosition(),
        ordered.query,
        ordered.orderList,
        ordered.offset,
        ordered.fetch);
    this.locks = List.copyOf(locks);
  }

  public List<Locking> locks() {
    return locks;
  }
}
