package dev.anabranch.planner.system;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.iceberg.VersionedTable;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/** A table at one of its snapshots, or before its first, and a commit that holds it. */
public record TableState(Commit commit, VersionedTable table, @Nullable Snapshot snapshot) {}
