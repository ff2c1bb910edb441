package dev.anabranch.engine.pipeline;

import dev.anabranch.engine.operator.FlowStream;
import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.RunState;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.vector.BatchStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A plan's operators, with their compiled expressions. They serve one run at a time. */
final class CompiledPlan {
  private final ExecutionContext compiledFor;
  private final RunState state;
  private final OperatorContext context;
  private final List<TrackedInput> inputs = new ArrayList<>();
  private final Operator root;

  CompiledPlan(
      Plan plan, ExecutionContext settings, RunState.Resources first, @Nullable Profile profile) {
    this.compiledFor = settings;
    this.state = new RunState(first);
    this.context = settings.operators(state);
    this.root = new PlanCompiler(context, settings.pruning(), profile, inputs::add).compile(plan);
  }

  boolean serves(ExecutionContext settings) {
    return settings.compilesAs(compiledFor);
  }

  BatchStream open(RunState.Resources run) {
    state.begin(run);
    for (TrackedInput input : inputs) {
      input.reportTo(run.evaluation().cancellation().progress());
    }
    return new FlowStream(root.open(), context, false);
  }
}
