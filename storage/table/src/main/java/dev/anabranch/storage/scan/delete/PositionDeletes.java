package dev.anabranch.storage.scan.delete;

import dev.anabranch.storage.cache.MetadataCache;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.parquet.FileBytes;
import dev.anabranch.storage.scan.datafile.FileOpener;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Ordering;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ContentFileUtil;
import org.roaringbitmap.RoaringBitmap;

/** Reads position delete files and deletion vectors, and caches them as bitmaps. */
record PositionDeletes(DeleteReader reader) {
  private static final List<NestedField> FIELDS =
      List.of(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS);

  private static final int BATCHES_PER_COUNT = 32;
  private static final long MAP_ENTRY_BYTES = 96;

  private record PositionsKey(FileOpener.Identity file)
      implements MetadataCache.Key<Map<String, RoaringBitmap>> {}

  private record VectorKey(FileOpener.Identity file, long offset)
      implements MetadataCache.Key<RoaringBitmap> {}

  /**
   * The positions that {@code delete} removes from {@code file}. The bitmap must not be modified.
   */
  RoaringBitmap of(DeleteFile delete, DataFile file) {
    FileOpener.Identity identity = reader.files().identityOf(delete);
    if (ContentFileUtil.isDV(delete)) {
      return reader
          .cache()
          .get(
              new VectorKey(identity, delete.contentOffset()),
              () -> readVector(delete),
              DeleteReader::trim);
    }
    return byDataFile(delete).getOrDefault(file.location(), new RoaringBitmap());
  }

  Map<String, RoaringBitmap> byDataFile(DeleteFile delete) {
    return reader
        .cache()
        .get(
            new PositionsKey(reader.files().identityOf(delete)),
            () -> readPositions(delete),
            PositionDeletes::heapBytes);
  }

  private RoaringBitmap readVector(DeleteFile delete) {
    reader.cancellation().check();
    try (FileBytes bytes = reader.files().open(delete);
        MemoryBudget.Reservation reserved = reader.memory().reservation("a deletion vector")) {
      return DeletionVectors.read(bytes, delete, reserved);
    }
  }

  private Map<String, RoaringBitmap> readPositions(DeleteFile delete) {
    Map<String, RoaringBitmap> byFile = new HashMap<>();
    int[] batches = {0};
    try (MemoryBudget.Reservation reserved = reader.memory().reservation("position deletes")) {
      reader.forEachBatch(
          delete,
          FIELDS,
          batch -> {
            add(batch, byFile, delete);
            if (++batches[0] % BATCHES_PER_COUNT == 0) {
              reserved.resize(heapBytes(byFile));
            }
          });
    }
    byFile.values().forEach(RoaringBitmap::trim);
    return byFile;
  }

  private static void add(Batch batch, Map<String, RoaringBitmap> byFile, DeleteFile delete) {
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
        rows = byFile.computeIfAbsent(Values.getString(paths, row), path -> new RoaringBitmap());
      }
      if (position <= Integer.MAX_VALUE) {
        rows.add((int) position);
      }
    }
  }

  private static long heapBytes(Map<String, RoaringBitmap> byFile) {
    return byFile.entrySet().stream()
        .mapToLong(
            rows ->
                MAP_ENTRY_BYTES + rows.getKey().length() + DeleteReader.heapBytes(rows.getValue()))
        .sum();
  }
}
