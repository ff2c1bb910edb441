package dev.anabranch.engine.pipeline;

import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.SqlState;
import org.jspecify.annotations.Nullable;

@SuppressWarnings("DoNotCallSuggester")
final class PlanCompiler {
  PlanCompiler(OperatorContext context, boolean pruning, @Nullable Profile profile) {}

  Operator compile(Plan plan) {
    throw SqlState.NOT_SUPPORTED.error(
        "Running %s is not supported.", plan.getClass().getSimpleName());
  }
}
