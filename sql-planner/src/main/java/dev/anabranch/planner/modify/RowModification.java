package dev.anabranch.planner.modify;

import dev.anabranch.engine.plan.Plan;
import dev.anabranch.planner.constraint.ConsumingSink;
import dev.anabranch.planner.result.Result;

/**
 * A statement that is one plan of changes.
 *
 * @param inOrder whether rows are written, and get their identities, in the plan's order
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
    try (TableEdit edit = new TableEdit(target, isSorted())) {
      return edit.commit(changes, edit.apply(changes, inOrder));
    }
  }

  private boolean isSorted() {
    return changes.canBeSorted(target.table(), inOrder);
  }
}
