package dev.anabranch.engine.pipeline;

import dev.anabranch.engine.expression.Bindings;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.operator.OperatorContext;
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
 * @param memory the run takes a child of it, and returns every byte at its end
 * @param pruning false makes scans read everything
 * @param forceSpill true makes whatever can spill do so
 */
public record ExecutionContext(
    EvaluationContext evaluation,
    List<RowSource> sources,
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
      MemoryBudget memory,
      Settings settings) {
    return new ExecutionContext(
        evaluation,
        sources,
        memory,
        settings.count(Property.THREADS),
        settings.count(Property.DEBUG_BATCH_ROWS),
        settings.flag(Property.DEBUG_PRUNING),
        Path.of(settings.text(Property.TEMP_DIRECTORY)),
        settings.flag(Property.DEBUG_SPILL));
  }

  /** The context of a new run, which must close its memory and its spill space. */
  OperatorContext start(Workers workers) {
    SpillSpace spill = new SpillSpace(tempDirectory, forceSpill);
    return new OperatorContext(
        evaluation,
        sources,
        new Bindings(),
        memory.child(),
        spill,
        workers,
        threads,
        batchRows,
        null);
  }
}
