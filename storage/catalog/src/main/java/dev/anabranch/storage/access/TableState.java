package dev.anabranch.storage.access;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.iceberg.TableContents;
import dev.anabranch.storage.iceberg.VersionedTable;
import java.time.Instant;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * A table at one of its snapshots, or before its first.
 *
 * @param holder a commit that holds it; none does in a catalog without versions
 */
public record TableState(@Nullable Commit holder, VersionedTable table, TableContents contents) {
  public TableState(@Nullable Commit holder, VersionedTable table, @Nullable Snapshot snapshot) {
    this(holder, table, TableContents.of(snapshot));
  }

  public @Nullable Snapshot snapshot() {
    return contents.snapshot();
  }

  public Commit commit() {
    return requireNonNull(holder);
  }

  /** When the snapshot became visible. */
  public Instant time() {
    return holder == null
        ? Instant.ofEpochMilli(requireNonNull(snapshot()).timestampMillis())
        : holder.time();
  }
}
