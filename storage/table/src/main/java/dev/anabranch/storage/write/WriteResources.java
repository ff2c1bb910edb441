package dev.anabranch.storage.write;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.iceberg.TableContents;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.resource.Parallelism;
import dev.anabranch.storage.scan.ScanCache;
import dev.anabranch.storage.scan.TableSource;

/**
 * What writing to a table takes: a statement's, or a flush's.
 *
 * @param settings say where to spill
 * @param encoders help a file's only writer
 */
public record WriteResources(
    ScanCache cache, MemoryBudget memory, Settings settings, Parallelism encoders) {
  public WriteResources(ScanCache cache, MemoryBudget memory, Settings settings) {
    this(cache, memory, settings, Parallelism.NONE);
  }

  public TableSource read(VersionedTable table) {
    return read(table, table.contents());
  }

  public TableSource read(VersionedTable table, TableContents contents) {
    return new TableSource(table.name(), table, contents, table.schema(), table.columns(), cache);
  }
}
