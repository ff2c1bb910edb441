package dev.anabranch.database.statement;

import dev.anabranch.compiler.validate.ParameterSignature;
import dev.anabranch.database.resolve.Lookups;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.source.RowSource;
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

  /** A context whose binder makes generic plans over slots, for a {@link PlanCache}. */
  PlanContext planning(ParameterSignature signature);

  /** A context for running a plan over slots. */
  PlanContext withSources(List<RowSource> sources, List<? extends @Nullable Object> parameters);

  /** {@link #withSources} for the present rows of an earlier plan's tables; null if it is stale. */
  @Nullable PlanContext rebind(
      Lookups earlier,
      @Nullable VersionedTable target,
      List<? extends @Nullable Object> parameters);
}
