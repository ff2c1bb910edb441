package dev.anabranch.storage.write;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.iceberg.SnapshotIds;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.monitor.EventLog;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.scan.delete.DeletedRows;
import dev.anabranch.storage.scan.manifest.LiveFile;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.RowSink;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.source.RowSources;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Ordering;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The automatic rewrites, which change no row: a tail into files, and tiny files into larger ones.
 * Both are small, so they run on one thread and need no query engine.
 */
public final class Rewrites {
  /** A file that is tiny on disk may still hold values of many megabytes. */
  private static final int BATCH_ROWS = 256;

  private Rewrites() {}

  /** The table's sort order if it uses only plain columns, as {@code SORTED BY} does; else none. */
  public static SortOrder orderOf(Table table) {
    for (SortField field : table.sortOrder().fields()) {
      if (!field.transform().isIdentity() || positionOf(field, table) < 0) {
        return SortOrder.unsorted();
      }
    }
    return table.sortOrder();
  }

  private static int positionOf(SortField field, Table table) {
    return table.schema().columns().indexOf(table.schema().findField(field.sourceId()));
  }

  /** Moves the table's tail to files, if it has one. */
  public static void settle(VersionedTable table, WriteResources resources) {
    Snapshot before = table.currentSnapshot();
    settle(table, resources, false);
    applyDeletes(table, before, resources);
  }

  /** See {@link VersionedTable#moveTail}. */
  public static void settle(VersionedTable table, WriteResources resources, boolean isFlush) {
    if (!table.tail().isEmpty()) {
      List<FileWrite> writes = moveTail(table, resources, isFlush);
      writes.forEach(FileWrite::keep);
      writes.forEach(FileWrite::close);
    }
  }

  /** The caller keeps or closes the files. See {@link TailParts} for why it may take two writes. */
  static List<FileWrite> moveTail(VersionedTable table, WriteResources resources, boolean isFlush) {
    TableSource source = resources.read(table);
    Map<String, RoaringBitmap> removed = table.tail().removedFromFiles();
    TailParts parts = removed.isEmpty() || !table.keepsTail() ? null : TailParts.of(table.tail());
    List<RowSource> sources =
        parts == null || parts.inserted().isEmpty()
            ? List.of(source.tailRows())
            : List.of(
                source.only(table.name(), parts.updated()),
                source.only(table.name(), parts.inserted()));
    Map<String, String> labels =
        table.keepsTail() ? SnapshotIds.forMoveOf(table.contents()) : Map.of();
    List<FileWrite> writes = new ArrayList<>();
    List<Runnable> commits = new ArrayList<>();
    try {
      for (RowSource rows : sources) {
        Map<String, RoaringBitmap> deleted = writes.isEmpty() ? removed : Map.of();
        FileWrite write = new FileWrite(table, orderOf(table), resources);
        writes.add(write);
        copy(rows, table, write.rows(), resources.memory());
        write.label(labels);
        commits.add(() -> write.commit(deleted));
      }
      table.moveTail(commits, isFlush);
      return writes;
    } catch (RuntimeException | Error e) {
      writes.forEach(FileWrite::close);
      throw e;
    }
  }

  /** What follows a write: {@link #applyDeletes}, and then {@link #foldIfDue}. */
  public static void afterWrite(
      VersionedTable table, @Nullable Snapshot before, WriteResources resources) {
    applyDeletes(table, before, resources);
    foldIfDue(table, before, resources);
  }

  /**
   * Rewrites the files that have deletes, if the table asks for copy-on-write and has changed since
   * the snapshot {@code before}. As a rewrite of its own, it changes no row to a diff or a merge.
   */
  public static void applyDeletes(
      VersionedTable table, @Nullable Snapshot before, WriteResources resources) {
    if (!Compaction.copiesOnWrite(table) || Objects.equals(before, table.currentSnapshot())) {
      return;
    }
    // The rows that the tail removes are named by their places.
    settle(table, resources, false);
    TableSource source = resources.read(table);
    List<DeleteFile> deletes = source.manifests().deleteFiles();
    if (deletes.isEmpty()) {
      return;
    }
    try (FileWrite write = new FileWrite(table, SortOrder.unsorted(), resources)) {
      List<LiveFile> files =
          source.files(Pruning.KEEP_ALL).stream()
              .filter(file -> !file.deletes().isEmpty())
              .toList();
      try (DeletedRows deleted = source.deletedRows(files, resources.memory())) {
        for (LiveFile file : files) {
          write.replace(file, deleted.kept(file));
        }
      }
      deletes.forEach(write::remove);
      if (table.isVersioned()) {
        write.label(SnapshotIds.forFoldOf(table.currentSnapshot()));
      }
      write.commitRewrite();
      write.keep();
    }
  }

  /**
   * Folds tiny files, if that has become due since the snapshot {@code before}. It only saves later
   * work, so if it fails the table stays as it is.
   */
  private static void foldIfDue(
      VersionedTable table, @Nullable Snapshot before, WriteResources resources) {
    // Tables of attached catalogs are never compacted automatically: that is up to their owner.
    if (!table.isVersioned() || !Compaction.isFoldDue(table, before) || !table.tail().isEmpty()) {
      return;
    }
    try (MemoryBudget memory = resources.memory().child()) {
      fold(table, new WriteResources(resources.cache(), memory, resources.settings()));
    } catch (AnabranchException e) {
      Cancellation.current().check();
      EventLog.COMMITS.log(() -> "Tiny files were left as they are, after " + e.state().code());
    }
  }

  private static void fold(VersionedTable table, WriteResources resources) {
    TableSource source = resources.read(table);
    List<LiveFile> files =
        Compaction.tinyFiles(table, source).stream().flatMap(List::stream).toList();
    if (!files.isEmpty()) {
      try (FileWrite write = new FileWrite(table, orderOf(table), resources)) {
        copy(source.only(files), table, write.rows(), resources.memory());
        files.forEach(write::remove);
        write.label(SnapshotIds.forFoldOf(table.currentSnapshot()));
        write.commitRewrite();
        write.keep();
      }
    }
  }

  /** Writes rows of the table on this thread, in its sort order. */
  public static void copy(RowSource rows, Table table, RowSink sink, MemoryBudget memory) {
    int width = table.schema().columns().size();
    try (RowSink.Writer writer = sink.newWriter();
        MemoryBudget.Reservation held = memory.reservation("sorting " + table.name())) {
      if (orderOf(table).isUnsorted()) {
        RowSources.forEachBatch(rows, width, BATCH_ROWS, memory, writer::write);
      } else {
        Vector[] all = newVectors(rows, width);
        RowSources.forEachBatch(
            rows,
            width,
            BATCH_ROWS,
            memory,
            batch -> {
              IntStream.range(0, width).forEach(i -> Vectors.append(batch.column(i), all[i]));
              held.resize(new Batch(all, 0).retainedBytes());
            });
        writeSorted(all, table, newVectors(rows, width), writer);
      }
      writer.finish();
    }
  }

  private static Vector[] newVectors(RowSource rows, int width) {
    return rows.fields().stream()
        .limit(width)
        .map(f -> new Vector(f.type()))
        .toArray(Vector[]::new);
  }

  private static void writeSorted(
      Vector[] all, Table table, Vector[] scratch, RowSink.Writer writer) {
    Comparator<Integer> order = Comparator.comparingInt(row -> 0);
    for (SortField field : table.sortOrder().fields()) {
      Vector key = all[positionOf(field, table)];
      int sign = field.direction() == SortDirection.DESC ? -1 : 1;
      int nullSign = field.nullOrder() == NullOrder.NULLS_FIRST ? -1 : 1;
      order =
          order.thenComparing(
              (left, right) ->
                  (key.isNull(left) || key.isNull(right) ? nullSign : sign)
                      * Ordering.compare(key, left, key, right));
    }
    List<Integer> sorted = IntStream.range(0, all[0].size()).boxed().sorted(order).toList();
    for (int start = 0; start < sorted.size(); start += BATCH_ROWS) {
      int[] rows =
          sorted.subList(start, Math.min(sorted.size(), start + BATCH_ROWS)).stream()
              .mapToInt(Integer::intValue)
              .toArray();
      for (int column = 0; column < all.length; column++) {
        Vectors.gather(all[column], rows, rows.length, scratch[column]);
      }
      writer.write(new Batch(scratch, rows.length));
    }
  }
}
