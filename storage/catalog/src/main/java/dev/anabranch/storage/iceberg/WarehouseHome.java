package dev.anabranch.storage.iceberg;

import dev.anabranch.storage.commit.LoadStore;
import dev.anabranch.storage.fileio.WarehouseIo;
import dev.anabranch.storage.ids.Counters;
import dev.anabranch.storage.ids.IdAllocator;
import dev.anabranch.storage.metadata.Load;
import dev.anabranch.storage.metadata.Loads;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.tail.TailStore;
import java.util.Map;
import java.util.function.IntPredicate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.LocationProvider;

/**
 * The warehouse, as one writer of one table uses it.
 *
 * @param scratch whether the changes are never to be committed
 */
record WarehouseHome(
    String tableId,
    @Override WarehouseIo io,
    FileNamer files,
    MetadataFiles metadataFiles,
    IdAllocator ids,
    LoadStore loadStore,
    @Override TailStore tails,
    @Override boolean keepsTails,
    boolean scratch)
    implements TableHome {

  @Override
  public boolean isVersioned() {
    return true;
  }

  @Override
  public LocationProvider dataLocations() {
    return files;
  }

  @Override
  public String newMetadataLocation(String name) {
    return files.newMetadataLocation(name);
  }

  @Override
  public void noteWritten(String location) {
    files.onNamed().accept(location);
  }

  @Override
  public long began() {
    return files.began();
  }

  @Override
  public int fieldIds(String request, int count, int lowest, IntPredicate had) {
    return ids.fieldIds(tableId, request, count, had);
  }

  @Override
  public int partitionFieldId(int sourceId, String transform, int lowest) {
    return ids.partitionFieldId(tableId, sourceId, transform);
  }

  @Override
  public Counters counters() {
    return ids.counters();
  }

  @Override
  public Map<String, Load> read(Loads loads) {
    return loadStore.read(loads);
  }

  @Override
  public TableMetadata metadataOf(TableEntry entry) {
    return metadataFiles.read(MetadataPointer.pathOf(entry));
  }

  @Override
  public TableEntry save(TableEntry entry, TableMetadata metadata) {
    return entry.stored(
        metadata.metadataFileLocation() == null
            ? new MetadataPointer(metadataFiles.write(metadata, files, io))
            : entry.handle(),
        scratch ? entry.loads() : loadStore.save(entry.loads()));
  }
}
