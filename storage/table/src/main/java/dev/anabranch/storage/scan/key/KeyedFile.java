package dev.anabranch.storage.scan.key;

import dev.anabranch.storage.cache.CacheSlot;
import dev.anabranch.storage.cache.ColumnPages;
import dev.anabranch.storage.cache.MetadataCache;
import dev.anabranch.storage.scan.datafile.FileOpener;
import dev.anabranch.storage.scan.delete.DeletedRows;
import dev.anabranch.storage.scan.manifest.LiveFile;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * A data file of one snapshot under one schema, with short cuts to what the caches hold of it: its
 * deleted rows and its columns' pages. Threads share it.
 */
public final class KeyedFile {
  private record DeleteIdentity(FileOpener.Identity file, @Nullable Long offset) {}

  private record DeletedKey(FileOpener.Identity file, List<DeleteIdentity> deletes)
      implements MetadataCache.Key<RoaringBitmap> {}

  private record PagesKey(FileOpener.Identity file, NestedField field, DataType type)
      implements MetadataCache.Key<ColumnPages> {}

  private final LiveFile live;
  private final AtomicReferenceArray<@Nullable CacheSlot<ColumnPages>> columns;
  private volatile @Nullable CacheSlot<RoaringBitmap> deleted;
  private volatile @Nullable Vector location;

  KeyedFile(LiveFile live, int columnCount) {
    this.live = live;
    this.columns = new AtomicReferenceArray<>(columnCount);
  }

  public DataFile file() {
    return live.file();
  }

  /** Its location, as a vector of one row. */
  Vector location() {
    Vector known = location;
    if (known == null) {
      known = Values.single(DataType.VARCHAR, file().location());
      location = known;
    }
    return known;
  }

  /** The deleted positions, which nobody may change; null if there are none. */
  @Nullable RoaringBitmap deleted(KeyContext context) {
    if (live.deletes().isEmpty()) {
      return null;
    }
    CacheSlot<RoaringBitmap> slot = deleted;
    if (slot == null) {
      FileOpener files = context.files();
      List<DeleteIdentity> deletes =
          live.deletes().stream()
              .map(delete -> new DeleteIdentity(files.identityOf(delete), delete.contentOffset()))
              .toList();
      slot =
          new CacheSlot<>(
              context.deletes(),
              new DeletedKey(files.identityOf(file()), deletes),
              positions -> DeletedRows.heapBytes(positions) + 256L * deletes.size());
      deleted = slot;
    }
    RoaringBitmap known = slot.find();
    if (known != null) {
      return known;
    }
    try (DeletedRows rows =
        new DeletedRows(
            context.table(),
            List.of(live),
            context.files(),
            context.deletes(),
            context.memory(),
            context.cancellation())) {
      return slot.put(rows.of(live));
    }
  }

  /** Null if they are not in memory, and {@code file} is null. */
  @Nullable ColumnPages pages(int column, KeyContext context, @Nullable OpenDataFile file) {
    CacheSlot<ColumnPages> slot = columns.get(column);
    if (slot == null) {
      PagesKey key =
          new PagesKey(
              context.files().identityOf(file()),
              context.schema().columns().get(column),
              context.columns().get(column).type());
      slot = new CacheSlot<>(context.indexes(), key, ColumnPages::heapBytes);
      columns.set(column, slot);
    }
    ColumnPages known = slot.find();
    return known != null || file == null
        ? known
        : slot.put(new ColumnPages(context.pages(), file.project(column), file));
  }
}
