package dev.anabranch.storage.scan.loose;

import dev.anabranch.storage.cache.ColumnCache;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.scan.morsel.FileScan;
import dev.anabranch.storage.scan.morsel.ScanJob;
import dev.anabranch.storage.scan.prune.RangeFilter;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.Field;
import java.util.List;

/** One Parquet file that is being loaded, in a store that the caller keeps open. */
public final class LoadedParquetFile implements TypedFile {
  private final ObjectStore store;
  private final LooseFile file;

  public LoadedParquetFile(ObjectStore store, ObjectStore.Listed listed) {
    this.store = store;
    this.file = LooseFile.read(store, listed);
  }

  @Override
  public List<Field> fields() {
    return file.columns();
  }

  @Override
  public long rowsBefore(int morsel) {
    return file.footer().rowGroups().get(morsel).firstRow();
  }

  @Override
  public Scan scan(ScanRequest request) {
    List<Field> columns = fields();
    return new FileScan(
        List.of(file.scanFile(store, columns, (location, column) -> null)),
        new ScanJob(request, columns.size(), RangeFilter.KEEP_ALL, new ColumnCache(0)),
        store.isRemote(),
        () -> {});
  }
}
