package dev.anabranch.database.merge.table;

import dev.anabranch.database.context.QueryContext;
import dev.anabranch.storage.delta.TableDelta;
import dev.anabranch.storage.iceberg.Flush;
import dev.anabranch.storage.iceberg.SnapshotIds;
import dev.anabranch.storage.iceberg.TableContents;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.metadata.ContentsPointer;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.metadata.TailPointer;
import dev.anabranch.storage.scan.ScanCache;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.version.Horizon;
import java.util.List;
import java.util.Objects;
import java.util.stream.StreamSupport;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** A table's rows in one state, which need not be listed in the table's metadata any more. */
public record TableSnapshot(VersionedTable table, ContentsPointer pointer) {
  public static TableSnapshot of(VersionedTable table) {
    return new TableSnapshot(table, table.pointer());
  }

  /** The table as its commit left it, before any flush, unless a vacuum may have freed that. */
  public static TableSnapshot asWritten(VersionedTable table, Horizon horizon) {
    Flush flush = table.flush();
    TailPointer tail = MetadataPointer.tailOf(table.entry());
    return flush != null && tail != null && horizon.covers(flush.number())
        ? new TableSnapshot(table, ContentsPointer.of(tail))
        : of(table);
  }

  /**
   * The table in the form from which a writer went on to {@code later}. It started from the files
   * of a flush if it knew of one, and otherwise extended the tail.
   */
  public static TableSnapshot leadingTo(TableSnapshot later, VersionedTable table) {
    TailPointer tail = MetadataPointer.tailOf(table.entry());
    return table.flush() != null && tail != null && later.contents().tail().prefix(tail) != null
        ? new TableSnapshot(table, ContentsPointer.of(tail))
        : of(table);
  }

  /**
   * As {@link #leadingTo}, but the writer may have been another warehouse. That has flushed the
   * table on its own, so its files hold the same rows in other places than those here.
   *
   * @param searchesBack whether the snapshots before that of {@code later} can be read too
   */
  static TableSnapshot asSeenBy(TableSnapshot later, VersionedTable table, boolean searchesBack) {
    TailPointer tail = MetadataPointer.tailOf(table.entry());
    if (tail == null || later.contents().tail().prefix(tail) != null) {
      return leadingTo(later, table);
    }
    Long write = SnapshotIds.of(table.contents());
    Snapshot newest = later.listedSnapshot();
    if (newest != null) {
      for (Snapshot one : SnapshotUtil.ancestorsOf(newest.snapshotId(), later.table()::snapshot)) {
        if (Objects.equals(write, SnapshotIds.of(one))) {
          return new TableSnapshot(table, TableContents.of(one).pointer());
        } else if (!searchesBack) {
          break;
        }
      }
    }
    return of(table);
  }

  /** The snapshot beneath the tail, if the table's metadata still lists it. */
  private @Nullable Snapshot listedSnapshot() {
    ContentsPointer files = TableContents.of(contents().snapshot()).pointer();
    return StreamSupport.stream(table.snapshots().spliterator(), false)
        .filter(one -> TableContents.of(one).pointer().equals(files))
        .findAny()
        .orElse(null);
  }

  public TableContents contents() {
    return table.contentsAt(pointer);
  }

  /** The rows as these columns, matched by id. A column that a file lacks is null. */
  public TableSource read(List<NestedField> columns, QueryContext context) {
    return read(columns, context.scanCache());
  }

  TableSource read(List<NestedField> columns, ScanCache cache) {
    Schema schema = new Schema(columns.stream().map(NestedField::asOptional).toList());
    List<Field> fields = IcebergTypes.toSql(columns, TableDefinition.EMPTY);
    return new TableSource(table.name(), table, contents(), schema, fields, cache);
  }

  /** The stored rows that {@code later} lost and gained, as these columns. */
  public TableDelta deltaTo(TableSnapshot later, List<NestedField> columns, QueryContext context) {
    return TableDelta.between(
        read(columns, context), later.read(columns, context), context.memory());
  }
}
