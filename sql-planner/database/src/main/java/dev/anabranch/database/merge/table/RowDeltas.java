package dev.anabranch.database.merge.table;

import dev.anabranch.database.context.QueryContext;
import dev.anabranch.storage.delta.FileChange;
import dev.anabranch.storage.delta.TableDelta;
import dev.anabranch.storage.iceberg.TableShape;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.scan.TableSource.FileRows;
import dev.anabranch.storage.scan.manifest.LiveFile;
import dev.anabranch.storage.source.RowSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The stored rows that each side of a merge removed and added since the base. They are found from
 * manifests and delete files, without reading any row.
 */
final class RowDeltas {
  private final List<NestedField> columns;
  private final TableSource baseRows;
  private final TableSource ourRows;
  private final TableSource theirRows;
  private final TableDelta ours;
  private final TableDelta theirs;
  private final Map<String, FileChange> ourChanges = new HashMap<>();

  /** For a merge to this shape, which has no key if its rows are compared whole. */
  static RowDeltas of(TableVersions versions, TableShape merged, QueryContext context) {
    return new RowDeltas(
        versions,
        merged.key().isEmpty()
            ? new Backfills(versions, context).asIfShared(merged.columns())
            : merged.columns(),
        context);
  }

  /** All rows are read as the merged columns, each in the widest type that a version gives it. */
  RowDeltas(TableVersions versions, List<NestedField> merged, QueryContext context) {
    this.columns = versions.widest(merged);
    // If the source went on from the base's tail, a later flush of the base has moved nothing.
    this.baseRows =
        TableSnapshot.leadingTo(TableSnapshot.of(versions.theirs()), versions.base())
            .read(columns, context);
    this.ourRows = TableSnapshot.of(versions.ours()).read(columns, context);
    this.theirRows = TableSnapshot.of(versions.theirs()).read(columns, context);
    this.ours = TableDelta.between(baseRows, ourRows, context.memory());
    this.theirs = TableDelta.between(baseRows, theirRows, context.memory());
    ours.changes().forEach(change -> ourChanges.put(change.location(), change));
  }

  List<NestedField> columns() {
    return columns;
  }

  TableDelta ours() {
    return ours;
  }

  TableDelta theirs() {
    return theirs;
  }

  TableSource ourRows() {
    return ourRows;
  }

  TableSource theirRows() {
    return theirRows;
  }

  /** Whether our snapshot has this data file, whatever rows are deleted from it. */
  boolean oursHas(FileChange theirChange) {
    FileChange ourChange = ourChanges.get(theirChange.location());
    return (ourChange == null ? theirChange.from() : ourChange.to()) != null;
  }

  /**
   * The only rows of ours that their changes can affect: those that we added, and those that they
   * removed and we still have.
   */
  List<RowSource> affected() {
    return affectedExcept(Map.of());
  }

  /** As {@link #affected}, less the {@code gone} positions of each file. */
  List<RowSource> affectedExcept(Map<String, RoaringBitmap> gone) {
    List<FileRows> kept = new ArrayList<>();
    for (FileChange change : theirs.changes()) {
      RoaringBitmap positions = theirs.removedPositions(change);
      positions.andNot(gone.getOrDefault(change.location(), new RoaringBitmap()));
      FileChange ourChange = ourChanges.get(change.location());
      if (ourChange != null) {
        positions.andNot(ours.removedPositions(ourChange));
      }
      addRows(kept, change.from(), positions);
    }
    List<FileRows> added = new ArrayList<>();
    for (FileChange change : ours.changes()) {
      RoaringBitmap positions = ours.addedPositions(change);
      positions.andNot(gone.getOrDefault(change.location(), new RoaringBitmap()));
      addRows(added, change.to(), positions);
    }
    return List.of(baseRows.only(baseRows.name(), kept), ourRows.only(ourRows.name(), added));
  }

  /** All our rows, less the {@code gone} positions of each file. */
  RowSource oursExcept(Map<String, RoaringBitmap> gone, TableDelta fromNothing) {
    List<FileRows> kept = new ArrayList<>();
    for (FileChange change : fromNothing.changes()) {
      RoaringBitmap positions = fromNothing.addedPositions(change);
      addRows(
          kept,
          change.to(),
          RoaringBitmap.andNot(
              positions, gone.getOrDefault(change.location(), new RoaringBitmap())));
    }
    return ourRows.only(ourRows.name(), kept);
  }

  /** The rows that both sides gained from the same position of the same file. */
  RowSource addedByBoth() {
    return inBoth(theirRows, FileChange::to, TableDelta::addedPositions);
  }

  /** The stored rows of the base that neither side still has in that place. */
  RowSource removedByBoth() {
    return inBoth(baseRows, FileChange::from, TableDelta::removedPositions);
  }

  private RowSource inBoth(
      TableSource state,
      Function<FileChange, @Nullable LiveFile> file,
      BiFunction<TableDelta, FileChange, RoaringBitmap> positions) {
    List<FileRows> shared = new ArrayList<>();
    for (FileChange change : theirs.changes()) {
      FileChange ourChange = ourChanges.get(change.location());
      if (ourChange != null) {
        addRows(
            shared,
            file.apply(change),
            RoaringBitmap.and(positions.apply(theirs, change), positions.apply(ours, ourChange)));
      }
    }
    return state.only(state.name(), shared);
  }

  static void addRows(List<FileRows> rows, @Nullable LiveFile file, RoaringBitmap positions) {
    if (file != null && !positions.isEmpty()) {
      rows.add(new FileRows(file.file(), positions));
    }
  }
}
