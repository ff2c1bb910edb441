package dev.anabranch.engine.pipeline;

import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.RunState;
import dev.anabranch.engine.operator.Workers;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.spill.SpillSpace;
import dev.anabranch.storage.vector.Batch;
import java.nio.file.Path;
import java.util.List;

/**
 * How one plan is to run.
 *
 * @param sources the rows of each {@code SourceSlot}
 * @param repeats whether the same plan is likely to run again
 * @param memory the run takes a child of it, and returns every byte at its end
 * @param pruning false makes scans read everything
 * @param forceSpill true makes whatever can spill do so
 */
public record ExecutionContext(
    EvaluationContext evaluation,
    List<RowSource> sources,
    boolean repeats,
    MemoryBudget memory,
    int threads,
    int batchRows,
    boolean pruning,
    Path tempDirectory,
    boolean forceSpill) {

  public ExecutionContext {
    threads = Math.max(1, threads);
    batchRows = Math.max(1, Math.min(batchRows, Batch.MAX_ROWS));
  }

  public static ExecutionContext of(
      EvaluationContext evaluation,
      List<RowSource> sources,
      boolean repeats,
      MemoryBudget memory,
      Settings settings) {
    return new ExecutionContext(
        evaluation,
        sources,
        repeats,
        memory,
        settings.count(Property.THREADS),
        settings.count(Property.DEBUG_BATCH_ROWS),
        settings.flag(Property.DEBUG_PRUNING),
        settings.tempDirectory(),
        settings.flag(Property.DEBUG_SPILL));
  }

  /** The resources of a new run, which must close its memory and its spill space. */
  RunState.Resources start(Workers workers) {
    return new RunState.Resources(
        evaluation, sources, memory.child(), new SpillSpace(tempDirectory, forceSpill), workers);
  }

  OperatorContext operators(RunState run) {
    return new OperatorContext(run, run.bindings(), threads, batchRows, null);
  }

  /** Whether operators that were compiled for the other context work in this one. */
  boolean compilesAs(ExecutionContext other) {
    return threads == other.threads
        && batchRows == other.batchRows
        && pruning == other.pruning
        && evaluation.zone().equals(other.evaluation.zone());
  }
}
