package dev.anabranch.database.statement;

import dev.anabranch.engine.plan.Plan;

/** A statement whose work is a plan. */
public interface Explainable<C extends StatementContext> extends Statement<C> {
  /** The plan, not yet optimized. Making it changes nothing. */
  Plan plan(C context);
}
