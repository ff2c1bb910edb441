package dev.anabranch.storage.scan;

import dev.anabranch.storage.cache.MetadataCache;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.parquet.FileBytes;
import dev.anabranch.storage.scan.manifest.DeleteIndex;
import dev.anabranch.storage.scan.manifest.LiveFile;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Ordering;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ContentFileUtil;
import org.roaringbitmap.RoaringBitmap;

/** Turns delete files of every kind into the positions that they delete from one data file. */
final class DeletedRows {
  private static final List<NestedField> POSITION_FIELDS =
      List.of(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS);
  private static final List<Field> POSITION_COLUMNS =
      List.of(new Field("file_path", DataType.VARCHAR), new Field("pos", DataType.BIGINT));

  private record PositionsKey(FileOpener.Identity file)
      implements MetadataCache.Key<Map<String, RoaringBitmap>> {}

  private record VectorKey(FileOpener.Identity file, long offset)
      implements MetadataCache.Key<RoaringBitmap> {}

  private final FileOpener files;
  private final EqualityDeletes equalityDeletes;
  private final MetadataCache cache;

  DeletedRows(FileOpener files, EqualityDeletes equalityDeletes, MetadataCache cache) {
    this.files = files;
    this.equalityDeletes = equalityDeletes;
    this.cache = cache;
  }

  /** A new bitmap. */
  RoaringBitmap of(LiveFile live) {
    long rows = live.file().recordCount();
    if (rows > Integer.MAX_VALUE) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "The file %s is over the limit of 2^31 rows for a file with deletes.",
          live.file().location());
    }
    RoaringBitmap deleted = new RoaringBitmap();
    for (DeleteFile delete : live.deletes()) {
      if (ContentFileUtil.isDV(delete)) {
        deleted.or(vector(delete));
      } else if (!DeleteIndex.isEquality(delete)) {
        deleted.or(positions(delete).getOrDefault(live.file().location(), new RoaringBitmap()));
      }
    }
    List<DeleteFile> byValue = live.deletes().stream().filter(DeleteIndex::isEquality).toList();
    if (!byValue.isEmpty()) {
      deleted.or(equalityDeletes.positions(live.file(), byValue));
    }
    deleted.remove(rows, 1L << Integer.SIZE);
    return deleted;
  }

  private RoaringBitmap vector(DeleteFile delete) {
    return cache.get(
        new VectorKey(files.identityOf(delete), delete.contentOffset()),
        () -> {
          try (FileBytes bytes = files.open(delete)) {
            return DeletionVectors.read(bytes, delete);
          }
        },
        RoaringBitmap::getLongSizeInBytes);
  }

  private Map<String, RoaringBitmap> positions(DeleteFile delete) {
    return cache.get(
        new PositionsKey(files.identityOf(delete)),
        () -> readPositions(delete),
        byFile ->
            byFile.values().stream().mapToLong(rows -> 256 + rows.getLongSizeInBytes()).sum());
  }

  private Map<String, RoaringBitmap> readPositions(DeleteFile delete) {
    Map<String, RoaringBitmap> byFile = new HashMap<>();
    FileScan.readAll(
        files.scanFile(delete, POSITION_FIELDS, POSITION_COLUMNS, () -> null),
        POSITION_COLUMNS,
        batch -> {
          Vector paths = batch.column(0).flat();
          Vector positions = batch.column(1).flat();
          RoaringBitmap rows = null;
          for (int row = 0; row < batch.size(); row++) {
            long position = positions.longs()[row];
            if (paths.isNull(row) || positions.isNull(row) || position < 0) {
              throw SqlState.DAMAGED_FILE.error(
                  "The delete file %s names no row. Restore it from a copy.", delete.location());
            }
            if (rows == null || Ordering.compareBytes(paths, row, paths, row - 1) != 0) {
              rows =
                  byFile.computeIfAbsent(Values.getString(paths, row), path -> new RoaringBitmap());
            }
            if (position <= Integer.MAX_VALUE) {
              rows.add((int) position);
            }
          }
          return true;
        });
    return byFile;
  }
}
