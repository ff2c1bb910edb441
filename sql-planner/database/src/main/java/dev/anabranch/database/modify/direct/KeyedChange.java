package dev.anabranch.database.modify.direct;

import dev.anabranch.database.modify.RowChanges;
import dev.anabranch.database.modify.RowExpression;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An {@code UPDATE}, a {@code DELETE} or a one-row upsert that finds its rows by equal values. Its
 * expressions read the stored row's columns and then, in an upsert, those of the proposed row.
 *
 * @param filter what else a row must meet
 * @param parameters those whose types are checked for each execution
 */
record KeyedChange(
    Match match,
    @Nullable RowExpression filter,
    Action action,
    List<AssignedParameter> parameters,
    RowChanges.OnRepeat onRepeat,
    @Override Set<Integer> generated)
    implements DirectPlan {

  /** Which stored rows it is about: those that agree with it in any of the {@link #keys}. */
  sealed interface Match {
    List<LookupKey> keys();
  }

  /**
   * Equalities of the {@code WHERE} clause.
   *
   * @param keys just one
   * @param values for each of its columns, in the type in which the two are compared
   */
  record Equal(@Override List<LookupKey> keys, List<RowExpression> values) implements Match {}

  /** The proposed row of an upsert, which is inserted if no stored row matches it. */
  record Conflict(@Override List<LookupKey> keys, ValuesInsert proposed) implements Match {}

  /** What happens to the rows that it finds. */
  sealed interface Action {}

  /** The new value of each column that is set, by position. */
  record Update(Map<Integer, RowExpression> values) implements Action {}

  /** The whole {@code WHERE} clause, over these columns, is kept for its {@link DeletedRange}. */
  record Delete(Expr condition, List<Column> columns) implements Action {}

  record Keep() implements Action {}
}
