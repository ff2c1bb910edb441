package dev.anabranch.database.statement;

import dev.anabranch.database.resolve.Run;
import dev.anabranch.engine.plan.Plan;

/** A statement whose work is a plan. */
public interface Explainable extends Statement {
  /** The plan, not yet optimized. Making it changes nothing. */
  Plan plan(Run run);
}
