package dev.anabranch.storage.write;

import dev.anabranch.storage.delta.Relocation;
import dev.anabranch.storage.iceberg.SnapshotIds;
import dev.anabranch.storage.iceberg.TableContents;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.scan.manifest.LiveFile;
import dev.anabranch.storage.scan.tail.SegmentFile;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.RowSink;
import dev.anabranch.storage.tail.Segment;
import dev.anabranch.storage.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.SortOrder;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * One change to a table's rows. A small one becomes a segment of the table's tail, and touches no
 * store. Any other becomes a snapshot, after the tail has been moved to files.
 *
 * <p>Closing it deletes all that it wrote, unless it was {@linkplain #keep kept}.
 */
public final class TableWrite implements AutoCloseable {
  private static final int MAX_BUFFERED_REMOVALS = 1 << 14;

  /** The most heap that a transaction's own part of a tail may take. */
  private static final long MAX_UNSAVED_BYTES = 32 << 20;

  private final VersionedTable table;
  private final SortOrder order;
  private final WriteResources resources;
  private final MemoryBudget.Reservation deletedRowsMemory;
  private final PendingDeletes deletedRows;
  private final List<FileWrite> tailMoves = new ArrayList<>(0);
  private final @Nullable BufferedRows buffer;
  private @Nullable FileWrite files;

  /**
   * Writes nothing yet.
   *
   * @param order the sort order recorded for new files. If it is sorted, the rows must arrive in
   *     that order, through one writer.
   */
  public TableWrite(VersionedTable table, SortOrder order, WriteResources resources) {
    this.table = table;
    this.order = order;
    this.resources = resources;
    this.deletedRowsMemory = resources.memory().reservation("the rows that a statement deletes");
    this.deletedRows = new PendingDeletes(deletedRowsMemory);
    this.buffer =
        table.buffersRows()
            ? new BufferedRows(table.name(), table.tailBase(), () -> files().rows())
            : null;
  }

  private synchronized FileWrite files() {
    if (files == null) {
      files = new FileWrite(table, order, resources);
    }
    return files;
  }

  /** Takes new rows, in the table's current schema. */
  public RowSink rows() {
    return buffer == null ? files().rows() : buffer;
  }

  public PendingDeletes deletedRows() {
    return deletedRows;
  }

  /** Removes all rows, without reading any. */
  public void removeAll() {
    if (!table.tail().isEmpty()) {
      // This is a snapshot even if there is no file to remove.
      files().label(table.keepsTail() ? SnapshotIds.forWriteAfter(table.contents()) : Map.of());
      table.dropTail();
    }
    TableSource source = resources.read(table);
    for (LiveFile file : source.files(Pruning.KEEP_ALL)) {
      files().remove(file);
    }
    source.manifests().deleteFiles().forEach(file -> files().remove(file));
  }

  /**
   * Adds a file of another version of the table, with deletes. Its spec id must be this table's.
   */
  public void add(DataFile file, RoaringBitmap deleted) {
    files().add(file, deleted);
  }

  /** Applies the change to the table, and returns the data files or the segment that it wrote. */
  public List<DataFile> commit() {
    Map<String, RoaringBitmap> removed = deletedRows.byFile();
    if (buffer != null && files == null && isSmall(removed)) {
      return commitSegment(buffer.rows(), removed);
    }
    if (buffer != null) {
      buffer.drain();
    }
    return files().commit(table.tail().isEmpty() ? removed : moveTail(removed));
  }

  private static boolean isSmall(Map<String, RoaringBitmap> removed) {
    long count = 0;
    for (RoaringBitmap positions : removed.values()) {
      count += positions.getLongCardinality();
    }
    return count <= MAX_BUFFERED_REMOVALS;
  }

  private List<DataFile> commitSegment(Batch rows, Map<String, RoaringBitmap> removed) {
    if (rows.size() == 0 && removed.isEmpty()) {
      return List.of();
    }
    if (table.spec().isPartitioned()) {
      // A value that has no partition must fail its own statement, and not a later flush.
      new Partitioner(table.schema(), table.spec()).split(rows, (partition, some, count) -> {});
    }
    boolean fits =
        table.tail().unsavedBytes() < Math.min(MAX_UNSAVED_BYTES, resources.memory().limit() / 16);
    Segment segment = Segment.create(rows, Map.copyOf(fits ? removed : moveTail(removed)));
    table.append(segment);
    return rows.size() == 0 ? List.of() : List.of(new SegmentFile(segment));
  }

  /** Returns where the rows to remove are afterwards. */
  private Map<String, RoaringBitmap> moveTail(Map<String, RoaringBitmap> removed) {
    TableContents before = table.contents();
    tailMoves.addAll(Rewrites.moveTail(table, resources, false));
    return new Relocation(resources.read(table, before), resources.read(table), resources.memory())
        .apply(List.of(removed))
        .get(0);
  }

  /** Stops {@link #close} from deleting the files, since a commit may now refer to them. */
  public void keep() {
    tailMoves.forEach(FileWrite::keep);
    if (files != null) {
      files.keep();
    }
  }

  @Override
  public void close() {
    deletedRowsMemory.close();
    tailMoves.forEach(FileWrite::close);
    if (files != null) {
      files.close();
    }
  }
}
