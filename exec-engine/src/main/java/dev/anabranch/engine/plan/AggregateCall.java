package dev.anabranch.engine.plan;

import dev.anabranch.engine.plan.Expr.Column;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate or window function of the registry, over input columns of the types it takes.
 *
 * @param arguments none for {@code count(*)}
 * @param filter rows where it is not true are left out
 * @param order the order in which the function sees each group's rows
 */
public record AggregateCall(
    Column output,
    String function,
    List<Column> arguments,
    boolean distinct,
    @Nullable Column filter,
    List<Plan.SortKey> order) {
  public static AggregateCall of(Column output, String function, Column... arguments) {
    return new AggregateCall(output, function, List.of(arguments), false, null, List.of());
  }

  void addColumnsRead(Set<Column> read) {
    read.addAll(arguments);
    order.forEach(key -> read.add(key.column()));
    if (filter != null) {
      read.add(filter);
    }
  }
}
