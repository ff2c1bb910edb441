package dev.anabranch.storage.erasure;

import static java.util.stream.Collectors.toSet;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.iceberg.Flush;
import dev.anabranch.storage.iceberg.SnapshotIds;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.Snapshot;

/**
 * The two warehouses of a transfer, as the screen reads them.
 *
 * @param missing whether the target lacks a commit
 * @param isConfined whether the source's form of a state has only that warehouse's own files
 */
public record Ends(
    Warehouse source, Warehouse target, Predicate<Hash> missing, Predicate<TableEntry> isConfined) {
  /** As the target has it, if it does. */
  Commit commitOf(Hash hash) {
    return holderOf(hash).commitOf(hash);
  }

  CatalogState stateOf(Hash hash) {
    return holderOf(hash).stateOf(commitOf(hash));
  }

  private VersionStore holderOf(Hash hash) {
    return (missing.test(hash) ? source : target).versions();
  }

  boolean targetRetains(Commit commit) {
    return !missing.test(commit.hash()) && target.versions().horizon().retains(commit);
  }

  boolean sourceRetains(Commit commit) {
    return source.versions().horizon().retains(source.versions().commitOf(commit.hash()));
  }

  Set<Commit> targetHeads() {
    return target.versions().refs().stream()
        .map(ref -> target.versions().commitOf(ref.hash()))
        .collect(toSet());
  }

  /** The note by which a warehouse has a state without some of the rows that were written to it. */
  static Optional<Flush> purgeOf(TableEntry entry, Warehouse holder) {
    return Optional.ofNullable(holder.tables().flushOf(entry))
        .filter(
            note -> {
              if (MetadataPointer.tailOf(entry) == null) {
                return true;
              }
              // A flush continues the table's snapshots, and a purge starts them anew.
              VersionedTable table = holder.tables().load(entry, note);
              Snapshot current = table.currentSnapshot();
              return current == null || SnapshotIds.parentOf(current, table) == null;
            });
  }

  static boolean wrote(Warehouse warehouse, String key) {
    return key.startsWith(warehouse.tables().io().keyPrefix());
  }
}
