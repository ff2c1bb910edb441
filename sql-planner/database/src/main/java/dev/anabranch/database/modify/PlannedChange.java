package dev.anabranch.database.modify;

import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.result.Result;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.vector.Batch;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An optimized {@link RowChanges} plan, which any number of threads may run. It holds no state of
 * its table if the context that bound it presents tables as slots.
 */
public final class PlannedChange {
  private static final int FEW_ROWS = 1024;

  private final RowChanges changes;
  private final boolean sorted;
  private final boolean serial;
  private final Set<Integer> generated;

  /**
   * Whether the last run touched few rows. The next then pulls its rows on one thread, which lets
   * the engine use the same operators again, where a sink in the plan would need new ones.
   */
  private volatile boolean wasSmall;

  /**
   * @param inOrder whether rows are written, and get their identity values, in the plan's order
   * @param sorted whether they are first put in the table's sort order
   */
  PlannedChange(RowChanges changes, boolean inOrder, boolean sorted, TargetTable target) {
    Plan rows = changes.inOrderOf(target.table(), sorted);
    this.changes = changes.withPlan(target.context().optimize(rows));
    this.sorted = sorted;
    this.serial = inOrder || !sorted || WritePlans.isSorted(rows);
    this.generated = target.defaults().generated();
  }

  /**
   * {@code returned} is as in {@link Modification#bind}, and null if it was when this was bound.
   */
  public Result run(
      VersionedTable table, QueryContext context, @Nullable Consumer<Batch> returned) {
    try (TableEdit edit = new TableEdit(TargetTable.of(table, null, context, returned), sorted)) {
      return edit.commit(changes, applyTo(edit));
    }
  }

  /** Returns how many rows it touched. */
  long applyTo(TableEdit edit) {
    ChangeSink sink = new ChangeSink(changes, generated, edit);
    WritePlans.start(changes.plan(), sink, serial || wasSmall, edit.target().context());
    wasSmall = sink.touched() <= FEW_ROWS;
    return sink.touched();
  }
}
