package dev.anabranch.database.modify.direct;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A statement that needs no operators: it inserts listed rows, or changes those that it finds by
 * key. It holds no state of its table, and is thread-safe. {@link DirectPlanner} makes it.
 */
public sealed interface DirectPlan permits ValuesInsert, KeyedChange {
  /** A plan, and one execution's parameters in the types that it expects. */
  record Entry(DirectPlan plan, List<? extends @Nullable Object> parameters) {}

  /** The positions of the identity columns in which a null stands for a new value. */
  Set<Integer> generated();
}
