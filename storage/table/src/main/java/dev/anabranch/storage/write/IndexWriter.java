package dev.anabranch.storage.write;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.iceberg.TableContents;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.scan.ScanCache;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.scan.key.IndexLoader;
import dev.anabranch.storage.scan.key.KeyContext;
import dev.anabranch.storage.scan.key.TableKey;
import dev.anabranch.storage.scan.manifest.LiveFile;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.type.Field;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;

/** Stores the key indexes of a table's large data files, so that no look-up has to build them. */
public final class IndexWriter {
  private IndexWriter() {}

  /** For the files that have none yet, as after a new key. */
  public static void indexExisting(Table table, TableSource source, MemoryBudget memory) {
    List<TableKey> keys = TableKey.allOf(table, table.schema());
    List<DataFile> files =
        keys.isEmpty()
            ? List.of()
            : source.files(Pruning.KEEP_ALL).stream().map(LiveFile::file).toList();
    KeyContext context = source.keyContext(memory, Cancellation.current(), new ScanCounters());
    for (TableKey key : keys) {
      files.forEach(file -> IndexLoader.store(file, key, context, false, location -> {}));
    }
  }

  /**
   * For files that were just written. Their keys are read back, which holds no memory while rows
   * arrive, and costs nothing where a file turns out to be sorted.
   */
  static void indexNew(Table table, List<DataFile> files, MemoryBudget memory, NewFiles newFiles) {
    List<TableKey> keys = TableKey.allOf(table, table.schema());
    if (keys.isEmpty() || files.stream().noneMatch(file -> IndexLoader.mayStore(file, table))) {
      return;
    }
    List<Field> columns = IcebergTypes.toSql(table.schema().columns(), TableDefinition.EMPTY);
    try (ScanCache cache = ScanCache.withoutColumns()) {
      KeyContext context =
          new TableSource(table.name(), table, TableContents.EMPTY, table.schema(), columns, cache)
              .keyContext(memory, Cancellation.current(), new ScanCounters());
      for (DataFile file : files) {
        for (TableKey key : keys) {
          IndexLoader.store(file, key, context, true, newFiles::addBeside);
        }
      }
    }
  }
}
