package dev.anabranch.database.modify;

import dev.anabranch.database.constraint.ConsumingSink;
import dev.anabranch.database.result.Result;
import dev.anabranch.engine.plan.Plan;

/**
 * A statement that runs as a single {@link RowChanges} plan.
 *
 * @param inOrder whether rows are written, and get their identity values, in the plan's order
 */
record RowModification(TargetTable target, RowChanges changes, boolean inOrder)
    implements Modification {
  @Override
  public Plan plan() {
    return WritePlans.into(
        changes.inOrderOf(target.table(), isSorted()),
        new ConsumingSink(target.table().name(), () -> batch -> {}));
  }

  @Override
  public Result run() {
    return optimized().run(target.table(), target.context(), target.returned());
  }

  PlannedChange optimized() {
    return new PlannedChange(changes, inOrder, isSorted(), target);
  }

  private boolean isSorted() {
    return changes.canBeSorted(target.table(), inOrder);
  }
}
