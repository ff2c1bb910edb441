package dev.anabranch.database.statement.version;

import dev.anabranch.compiler.syntax.At;
import dev.anabranch.compiler.syntax.Versioning;
import dev.anabranch.database.constraint.TableConstraints;
import dev.anabranch.database.modify.WritePlans;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Command;
import dev.anabranch.database.statement.VersionContext;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.storage.access.TableState;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.fileio.WarehouseFiles;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.Loads;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.write.Rewrites;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * {@code ROLLBACK TABLE}: restores one table to an earlier state, as a new commit. It also restores
 * a dropped table.
 */
public record RollbackTable(Versioning.RollbackTable syntax) implements Command<VersionContext> {
  /** The table as it was, and the catalog state that its files come from. */
  private record Past(VersionedTable table, CatalogState source) {}

  @Override
  public Result run(VersionContext context) {
    ResolvedName place = context.writable(syntax.table());
    place.revision().requireVersioned();
    TableEntry present = place.relation().isPresent() ? place.requireTable() : null;
    Past past =
        syntax.to() instanceof At.Snapshot snapshot
            ? atSnapshot(context, place, snapshot)
            : atRevision(context, place, present);
    VersionedTable old = past.table();
    old.save();
    TableEntry restored = restored(old, place, present);
    if (restored.equals(present)) {
      return Command.nothingToDo(
          "The table %s is already in that state".formatted(restored.displayName()));
    }
    place
        .state()
        .sameTable(restored)
        .filter(same -> !same.equals(present))
        .ifPresent(
            same -> {
              throw SqlState.DUPLICATE_TABLE.error(
                  "That table is now named %s on %s. Roll it back under that name.",
                  same.displayName(), place.revision());
            });
    List<TableChange> changes =
        Stream.of(TableChange.Kind.DEFINE, TableChange.Kind.RESTORE)
            .map(kind -> TableChange.of(restored.id(), kind))
            .toList();
    context
        .transaction()
        .write(
            place.revision(),
            place.state().usingFilesOf(past.source()).with(restored).recording(changes),
            "ROLLBACK TABLE " + restored.displayName());
    return Command.done(
        "The table %s has been rolled back on %s"
            .formatted(restored.displayName(), place.revision()));
  }

  /**
   * Finds the table at the earlier revision by its id, which follows renames, or else by its name.
   */
  private Past atRevision(
      VersionContext context, ResolvedName place, @Nullable TableEntry present) {
    Revision then = context.names().at(place.revision()).revision(syntax.to());
    TableEntry entry =
        Optional.ofNullable(present)
            .flatMap(then.state()::sameTable)
            .orElseGet(new ResolvedName(then, place.schema(), place.name())::requireTable);
    return new Past(then.catalog().load(entry), then.state());
  }

  private static Past atSnapshot(VersionContext context, ResolvedName place, At.Snapshot snapshot) {
    long id = context.arguments().number(snapshot.id());
    TableState found = place.history().find(id);
    VersionedTable table = found.table();
    CatalogState source = context.versions().stateOf(found.commit());
    if (!found.isLastOfCommit()) {
      refuseInsideLoad(context, found, id);
      Snapshot files = found.contents().snapshot();
      if (files != null && !files.equals(table.currentSnapshot())) {
        source =
            source.begunBy(
                context.tables().files().isReceived(files)
                    ? context.versions().horizon().writesBegan(found.commit())
                    : WarehouseFiles.beganOf(files));
      }
      table.restore(found.contents());
      Rewrites.settle(table, WritePlans.resources(context));
      // The snapshot is from the middle of a commit, whose constraints may be newer than its rows.
      new TableConstraints(table, context).checkTable();
    }
    return new Past(table, source);
  }

  /**
   * Loads are recorded per commit, so a snapshot in the middle of a loading commit has no accurate
   * load history.
   */
  private static void refuseInsideLoad(VersionContext context, TableState found, long snapshot) {
    VersionStore versions = context.versions();
    TableEntry after = found.table().entry();
    Loads before =
        versions
            .stateOf(versions.commitOf(found.commit().parents().get(0)))
            .sameTable(after)
            .map(TableEntry::loads)
            .orElse(Loads.NONE);
    if (!before.equals(after.loads())) {
      throw SqlState.NOT_SUPPORTED.error(
          "The snapshot %d is from the middle of commit %s, which loaded into %s. Roll back to that commit, or to the one before.",
          snapshot, found.commit().hash().abbreviated(), after.displayName());
    }
  }

  /**
   * The entry to restore. Columns that were added since are marked as dropped, so that their ids
   * are never reused.
   */
  private static TableEntry restored(
      VersionedTable old, ResolvedName place, @Nullable TableEntry present) {
    TableEntry entry = old.entry();
    Set<Integer> dropped = new HashSet<>(entry.droppedFieldIds());
    if (present != null && present.id().equals(entry.id())) {
      dropped.addAll(present.droppedFieldIds());
      dropped.addAll(place.revision().catalog().load(present).shape().fieldIds());
      dropped.removeAll(old.shape().fieldIds());
    }
    return new TableEntry(
        place.requireSchema(),
        present == null ? place.name() : present.name(),
        entry.id(),
        entry.handle(),
        entry.definition(),
        List.copyOf(dropped),
        entry.loads());
  }
}
