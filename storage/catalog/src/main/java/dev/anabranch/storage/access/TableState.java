package dev.anabranch.storage.access;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.iceberg.SnapshotIds;
import dev.anabranch.storage.iceberg.TableContents;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.version.VersionStore;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A table at one of its snapshots, or before its first.
 *
 * @param holder a commit that holds it; none does in a catalog without versions
 */
public record TableState(@Nullable Commit holder, VersionedTable table, TableContents contents) {
  /** Whether this version of the table is the holder's, and not an open transaction's. */
  public boolean isCommitted(VersionStore versions) {
    return holder != null
        && versions
            .stateOf(holder)
            .sameTable(table.entry())
            .filter(committed -> committed.handle().equals(table.entry().handle()))
            .isPresent();
  }

  /** Whether no later write of the same commit follows it. */
  public boolean isLastOfCommit() {
    return Objects.equals(SnapshotIds.of(contents), SnapshotIds.of(table.contents()));
  }

  public Commit commit() {
    return requireNonNull(holder);
  }
}
