package dev.anabranch.storage.fileio;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.StagedObject;
import dev.anabranch.storage.object.WriteGroup;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/**
 * The {@link FileIO} of a warehouse. Iceberg's metadata holds absolute paths, which go stale when
 * the warehouse is moved or copied. So the part from {@code tables/<warehouse id>-} on is resolved
 * against the current root, and a copy never reads the original's files. Files outside the
 * warehouse can be read, but never written or deleted.
 */
@SuppressWarnings("serial") // Iceberg asks for Serializable; the driver never serializes it.
public final class WarehouseIo implements FileIO {
  private final ObjectStore warehouse;
  private final WriteGroup store;
  private final OutsideIo outside;
  private final String warehouseId;
  private final String tableFolders;

  public WarehouseIo(ObjectStore warehouse, OutsideIo outside, String warehouseId) {
    this(warehouse, outside, warehouseId, IoPool.NONE);
  }

  private WarehouseIo(ObjectStore warehouse, OutsideIo outside, String warehouseId, IoPool ioPool) {
    this.outside = outside;
    this.warehouse = warehouse;
    this.store = new WriteGroup(warehouse, ioPool);
    this.warehouseId = warehouseId;
    this.tableFolders = "tables/" + warehouseId + "-";
  }

  /** A copy for one writer, which uploads small files in the background until {@link #putLast}. */
  public WarehouseIo overlapping(IoPool ioPool) {
    return new WarehouseIo(warehouse, outside, warehouseId, ioPool);
  }

  /** Writes the file, and waits until it and all earlier writes are durable. */
  public void putLast(String key, byte[] content) {
    store.put(key, content);
    store.await();
  }

  /** The whole of a small file, if it exists. */
  public Optional<byte[]> find(String key) {
    return store.find(key);
  }

  public String warehouseId() {
    return warehouseId;
  }

  public String root() {
    return warehouse.root();
  }

  public boolean isRemote() {
    return warehouse.isRemote();
  }

  /** Whether the warehouse is on this JVM's heap. */
  public boolean isInMemory() {
    return warehouse.isInMemory();
  }

  /** Writes a file that is derived from others, and that others may be reading or writing too. */
  public StagedObject stage(String location) {
    return warehouse.stage(keyOf(location));
  }

  /** Where the table's new files go. */
  public TableFolder folderOf(String tableId) {
    return new TableFolder(locationOf(tableFolders + tableId));
  }

  /** What the keys of all tables' files start with. */
  public String keyPrefix() {
    return tableFolders;
  }

  public boolean owns(String location) {
    return location.contains("/" + tableFolders);
  }

  /**
   * The location of a file that an entry names by its key, or by its location if it is not ours.
   */
  public String locationOf(String keyOrLocation) {
    return keyOrLocation.startsWith(tableFolders)
        ? withScheme(store.locationOf(keyOrLocation))
        : keyOrLocation;
  }

  /** Other engines would take a Windows drive for a scheme, and a share's server for HDFS's. */
  private static String withScheme(String location) {
    if (location.startsWith("//")) {
      return "file://" + location;
    }
    return location.startsWith(":/", 1) ? "file:///" + location : location;
  }

  public String keyOf(String location) {
    int rootEnd = location.lastIndexOf("/" + tableFolders);
    if (rootEnd < 0) {
      throw SqlState.NOT_SUPPORTED.error(
          "The file %s is not one of the warehouse's own, at %s.", location, store.root());
    }
    return location.substring(rootEnd + 1);
  }

  @Override
  public InputFile newInputFile(String location) {
    return newInputFile(location, -1);
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    if (!owns(location)) {
      return outside.newInputFile(location, length);
    }
    String key = keyOf(location);
    return HashedFile.isHashed(key)
        ? new HashedFile(store, key, location)
        : new StoreInputFile(store, key, location, length);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new StoreOutputFile(store, keyOf(location), location);
  }

  @Override
  public void deleteFile(String location) {
    store.delete(keyOf(location));
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }
}
