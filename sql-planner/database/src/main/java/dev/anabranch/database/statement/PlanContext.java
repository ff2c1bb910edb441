package dev.anabranch.database.statement;

import dev.anabranch.database.resolve.Lookups;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.vector.BatchStream;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Adds optimizing and starting a plan as separate steps, for statements that cache or explain
 * plans.
 */
public interface PlanContext extends StatementContext {
  @Override
  PlanContext withParameters(List<? extends @Nullable Object> parameters);

  Plan optimize(Plan plan);

  /** The caller closes the stream. */
  BatchStream start(Plan optimized);

  List<String> explain(Plan optimized);

  /**
   * From now on, passes {@code analysis} the {@code EXPLAIN ANALYZE} lines of each plan that
   * finishes.
   */
  void analyzeTo(Consumer<List<String>> analysis);

  /** What this statement's binding has looked up so far. */
  Lookups lookups();

  /**
   * Whether an earlier execution's lookups give the same results now. If so, they count as read by
   * this statement.
   */
  boolean revalidate(Lookups earlier);
}
