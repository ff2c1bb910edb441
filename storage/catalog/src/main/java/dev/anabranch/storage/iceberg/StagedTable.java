package dev.anabranch.storage.iceberg;

import dev.anabranch.storage.fileio.SameThreadExecutor;
import java.util.function.BiFunction;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DeleteFiles;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RewriteManifests;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.TableScan;

/** An Iceberg table whose updates run on the caller's thread, and validate from its head. */
@SuppressWarnings("serial") // Iceberg asks for Serializable; the driver never serializes it.
abstract class StagedTable extends BaseTable {
  StagedTable(StagedOperations operations, String name) {
    super(operations, name, report -> {});
  }

  @Override
  public TableScan newScan() {
    return super.newScan().planWith(SameThreadExecutor.INSTANCE);
  }

  @Override
  public AppendFiles newAppend() {
    return onThisThread(super.newAppend());
  }

  @Override
  public AppendFiles newFastAppend() {
    return onThisThread(super.newFastAppend());
  }

  @Override
  public DeleteFiles newDelete() {
    return onThisThread(super.newDelete());
  }

  @Override
  public RewriteManifests rewriteManifests() {
    return onThisThread(super.rewriteManifests());
  }

  @Override
  public RewriteFiles newRewrite() {
    return fromHead(super.newRewrite(), RewriteFiles::validateFromSnapshot);
  }

  @Override
  public OverwriteFiles newOverwrite() {
    return fromHead(super.newOverwrite(), OverwriteFiles::validateFromSnapshot);
  }

  @Override
  public RowDelta newRowDelta() {
    return fromHead(super.newRowDelta(), RowDelta::validateFromSnapshot);
  }

  /**
   * Validates from the current snapshot. By default Iceberg checks for conflicts back to the first
   * snapshot, which the metadata no longer keeps.
   */
  private <T extends SnapshotUpdate<T>> T fromHead(T update, BiFunction<T, Long, T> validateFrom) {
    Snapshot head = currentSnapshot();
    return onThisThread(head == null ? update : validateFrom.apply(update, head.snapshotId()));
  }

  private static <T extends SnapshotUpdate<T>> T onThisThread(T update) {
    return update
        .scanManifestsWith(SameThreadExecutor.INSTANCE)
        .writeManifestsWith(SameThreadExecutor.INSTANCE, 1);
  }
}
