package dev.anabranch.database.statement;

import dev.anabranch.database.resolve.Lookups;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.vector.BatchStream;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Adds the steps between binding and rows, for statements that keep or explain a plan. */
public interface PlanContext extends StatementContext {
  @Override
  PlanContext withParameters(List<? extends @Nullable Object> parameters);

  Plan optimize(Plan plan);

  /** The caller closes the stream. */
  BatchStream start(Plan optimized);

  List<String> explain(Plan optimized);

  /** From now on, each plan that has run is described to {@code analysis}. */
  void analyzeTo(Consumer<List<String>> analysis);

  /** What this statement's binding has looked up so far. */
  Lookups lookups();

  /** Whether an earlier run's lookups give the same here. If so, they now count as read. */
  boolean confirms(Lookups earlier);
}
