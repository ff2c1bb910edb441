package dev.anabranch.database.statement;

import dev.anabranch.compiler.validate.ParameterSignature;
import dev.anabranch.database.resolve.Lookups;
import dev.anabranch.database.result.KeptRows;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.BatchStream;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Adds what statements need that keep or explain plans. */
public interface PlanContext extends StatementContext {
  @Override
  PlanContext withParameters(List<? extends @Nullable Object> parameters);

  List<String> explain(Plan optimized);

  /**
   * From now on, passes {@code analysis} the {@code EXPLAIN ANALYZE} lines of each plan that
   * finishes.
   */
  void analyzeTo(Consumer<List<String>> analysis);

  boolean isAnalyzed();

  /** A place for rows that must be computed in full before the statement ends. */
  KeptRows keepRows(List<DataType> types);

  /** What this statement's binding has looked up so far. */
  Lookups lookups();

  /** A context whose binder makes generic plans over slots, for a {@link PlanCache}. */
  PlanContext planning(ParameterSignature signature);

  /** Tells that the statement now holds one more plan, of about this size. */
  void countKeptPlan(long bytes);

  /** A context for running a plan over slots. */
  PlanContext withSources(List<RowSource> sources, List<? extends @Nullable Object> parameters);

  /** {@link #withSources} for the present rows of an earlier plan's tables; null if it is stale. */
  @Nullable PlanContext rebind(
      Lookups earlier,
      @Nullable VersionedTable target,
      List<? extends @Nullable Object> parameters);

  /** As {@link #start}, for rows that go to the application, which may want them as Arrow. */
  BatchStream startQuery(Plan optimized);
}
