package dev.anabranch.storage.scan.key;

import dev.anabranch.storage.cache.ColumnCache;
import dev.anabranch.storage.cache.MetadataCache;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.fileio.PinnedIo;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.scan.datafile.FileOpener;
import dev.anabranch.storage.scan.morsel.ScanFile;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.type.Field;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * What one statement brings to a table's indexes. Cached indexes hold none of it, since other
 * statements share them.
 *
 * @param columns those of {@code schema}, in SQL's types
 */
public record KeyContext(
    Table table,
    Schema schema,
    List<Field> columns,
    PinnedIo io,
    FileOpener files,
    MetadataCache indexes,
    MetadataCache deletes,
    ColumnCache pages,
    MemoryBudget memory,
    Cancellation cancellation,
    ScanCounters counters) {
  ScanFile scanFile(DataFile file, @Nullable RoaringBitmap wantedRows) {
    return files.scanFile(file, schema.columns(), columns, () -> wantedRows);
  }
}
