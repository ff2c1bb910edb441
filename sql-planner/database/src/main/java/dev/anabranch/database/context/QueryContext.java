package dev.anabranch.database.context;

import dev.anabranch.compiler.translate.Binder;
import dev.anabranch.compiler.validate.Relation;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.resource.Parallelism;
import dev.anabranch.storage.scan.ScanCache;
import dev.anabranch.storage.vector.BatchStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Binds and runs queries for the code that checks and changes one table's rows. It reaches no
 * catalog and no transaction. The statement's own thread calls it.
 */
public interface QueryContext {
  /** The binder of the statement's own text, which knows its parameters. */
  Binder binder();

  /** A binder for stored text, such as a default or a {@code CHECK}. */
  Binder newBinder();

  /** A context for one entry of a batch: other parameter values, and its own binder. */
  QueryContext withParameters(List<? extends @Nullable Object> parameters);

  EvaluationContext evaluation();

  /** Whatever is still reserved from it is returned when the statement ends. */
  MemoryBudget memory();

  Settings settings();

  ScanCache scanCache();

  Parallelism parallelism();

  Plan optimize(Plan plan);

  /** The caller closes the stream. */
  BatchStream start(Plan optimized);

  /** Optimizes a plan and starts it. The caller closes the stream. */
  BatchStream run(Plan plan);

  /** The rows that the table holds right now, with the hidden columns that locate them. */
  Relation.Table relation(VersionedTable table);

  /**
   * Whether the warehouse has more than one branch. If not, an overwrite that changes no row need
   * not be recorded for merges.
   */
  boolean hasSeveralBranches();

  /** What the statement wants to know of edits to this very object. */
  RowWatch watchOf(VersionedTable table);

  /** Adds a warning to the result. Any thread may call it, until the last row has been read. */
  void warn(String warning);
}
