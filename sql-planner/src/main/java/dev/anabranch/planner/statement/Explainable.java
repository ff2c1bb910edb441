package dev.anabranch.planner.statement;

import dev.anabranch.engine.plan.Plan;
import dev.anabranch.planner.resolve.Run;

/** A statement whose work is a plan. */
public interface Explainable extends Statement {
  /** The plan, not yet optimized. Making it changes nothing. */
  Plan plan(Run run);
}
