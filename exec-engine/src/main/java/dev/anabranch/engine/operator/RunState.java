package dev.anabranch.engine.operator;

import dev.anabranch.engine.expression.Bindings;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.spill.SpillSpace;
import java.util.List;

/**
 * What changes from one run of compiled operators to the next. It is set before a run begins, and
 * all of the run's threads read it.
 */
public final class RunState {
  /**
   * One run's own.
   *
   * @param sources the rows of each {@code SourceSlot}
   */
  public record Resources(
      EvaluationContext evaluation,
      List<RowSource> sources,
      MemoryBudget memory,
      SpillSpace spill,
      Workers workers) {}

  private final Bindings bindings = new Bindings();
  private Resources resources;

  public RunState(Resources first) {
    this.resources = first;
  }

  public void begin(Resources next) {
    resources = next;
    bindings.setRun(next.evaluation());
  }

  public Bindings bindings() {
    return bindings;
  }

  Resources resources() {
    return resources;
  }
}
