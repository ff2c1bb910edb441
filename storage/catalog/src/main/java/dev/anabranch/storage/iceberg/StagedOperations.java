package dev.anabranch.storage.iceberg;

import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.stream.SinkMarkers;
import dev.anabranch.storage.metadata.ContentsPointer;
import dev.anabranch.storage.metadata.TailPointer;
import dev.anabranch.storage.tail.Segment;
import dev.anabranch.storage.tail.Tail;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/**
 * {@link TableOperations} that apply Iceberg's commits in memory only, and record what each did.
 * Nobody else sees them until the table is saved in a commit of the catalog.
 */
final class StagedOperations implements TableOperations {
  private final TableHome home;
  private final String tableId;
  private final List<TableChange> changes = new ArrayList<>();
  private volatile TableMetadata current;
  private @Nullable TailPointer tailPointer;
  private @Nullable Tail tail;
  private ContentsPointer lastStart = ContentsPointer.EMPTY;
  private long nextSnapshotId;

  StagedOperations(
      TableHome home, String tableId, TableMetadata current, @Nullable TailPointer tail) {
    this.tailPointer = tail;
    this.tail = tail == null ? Tail.NONE : null;
    this.home = home;
    this.tableId = tableId;
    this.current = current;
  }

  void note(TableChange change) {
    changes.add(change);
  }

  /** Amends the record of the latest change of rows. */
  void amendLast(UnaryOperator<TableChange> amendment) {
    changes.add(amendment.apply(changes.remove(changes.size() - 1)));
  }

  /** Whether a change that is not taken yet names one of the states in between. */
  boolean namesStates() {
    return changes.stream().anyMatch(change -> change.matchedOn() != null);
  }

  /** What was done since the last call. */
  List<TableChange> takeChanges() {
    List<TableChange> taken = List.copyOf(changes);
    changes.clear();
    return taken;
  }

  void replace(TableMetadata metadata) {
    current = metadata;
  }

  @Override
  public TableMetadata current() {
    return current;
  }

  @Override
  public TableMetadata refresh() {
    return current;
  }

  /** The contents before the latest change of rows. */
  ContentsPointer lastStart() {
    return lastStart;
  }

  /** Reads the tail if it has not been read yet. */
  Tail tail() {
    if (tail == null) {
      tail = home.tails().read(tailPointer);
    }
    return tail;
  }

  @Nullable TailPointer tailPointer() {
    return tailPointer;
  }

  void setTail(Tail next) {
    tail = next;
    tailPointer = next.pointer();
  }

  ContentsPointer pointer() {
    return tailPointer == null
        ? pointerTo(current.currentSnapshot())
        : ContentsPointer.of(tailPointer);
  }

  private static ContentsPointer pointerTo(@Nullable Snapshot snapshot) {
    return TableContents.of(snapshot).pointer();
  }

  /** Changes the rows by giving the table another tail. */
  void commit(Tail next, TableChange.Kind kind) {
    lastStart = pointer();
    setTail(next);
    note(TableChange.of(tableId, kind));
  }

  /** See {@link VersionedTable#moveTail}. */
  void moveTail(List<Runnable> commitFiles, boolean isFlush) {
    ContentsPointer before = pointer();
    TableMetadata base = current;
    int recorded = changes.size();
    // Engines take equal ids for equal files. A transaction may move a tail that is also flushed,
    // but only one committed state ends in a given segment.
    Segment newest = tail().segment();
    setTail(Tail.NONE);
    commitFiles.subList(0, commitFiles.size() - 1).forEach(Runnable::run);
    nextSnapshotId = isFlush && !newest.isEmpty() ? newest.snapshotId() : 0;
    commitFiles.get(commitFiles.size() - 1).run();
    nextSnapshotId = 0;
    if (current == base) {
      touch();
    }
    changes.subList(recorded, changes.size()).clear();
    // Where no tail is ever stored, its writes simply belong to the snapshot.
    if (home.keepsTails()) {
      note(TableChange.between(tableId, TableChange.Kind.REWRITE, before, pointer()));
    }
  }

  /** See {@link VersionedTable#mergeSinkMarkers}. */
  void mergeSinkMarkers(TableMetadata base, TableMetadata source) {
    SinkMarkers theirs = SinkMarkers.of(source);
    if (!theirs.asProperties().isEmpty()) {
      SinkMarkers ours = SinkMarkers.of(current);
      if (ours.merge(SinkMarkers.of(base), theirs)) {
        current = TableMetadata.buildFrom(current).setProperties(ours.asProperties()).build();
      }
    }
  }

  /** Makes the metadata count as changed. */
  void touch() {
    current = TableMetadata.buildFrom(current).setProperties(current.properties()).build();
  }

  @Override
  public long newSnapshotId() {
    return nextSnapshotId == 0 || current.snapshot(nextSnapshotId) != null
        ? TableOperations.super.newSnapshotId()
        : nextSnapshotId;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata next) {
    if (base != current) {
      throw new org.apache.iceberg.exceptions.CommitFailedException("The table has changed");
    }
    if (next.currentSnapshot() != base.currentSnapshot()) {
      if (tailPointer != null) {
        throw SqlState.INTERNAL.error("A snapshot cannot be changed beneath a tail.");
      }
      lastStart = pointer();
      note(describe(base.currentSnapshot(), next.currentSnapshot()));
    }
    current = next;
  }

  private TableChange describe(@Nullable Snapshot before, @Nullable Snapshot after) {
    String operation = after == null ? DataOperations.DELETE : after.operation();
    if (before != null && after != null && DataOperations.REPLACE.equals(operation)) {
      return TableChange.between(
          tableId, TableChange.Kind.REWRITE, pointerTo(before), pointerTo(after));
    }
    boolean append = DataOperations.APPEND.equals(operation);
    return TableChange.of(tableId, append ? TableChange.Kind.APPEND : TableChange.Kind.CHANGE);
  }

  @Override
  public FileIO io() {
    return home.io();
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return home.newMetadataLocation(fileName);
  }

  @Override
  public LocationProvider locationProvider() {
    return home.dataLocations();
  }
}
