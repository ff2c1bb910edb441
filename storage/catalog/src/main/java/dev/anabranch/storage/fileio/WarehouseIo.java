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
  private final TableFolders folders;

  public WarehouseIo(ObjectStore warehouse, OutsideIo outside, TableFolders folders) {
    this(warehouse, outside, folders, IoPool.NONE);
  }

  private WarehouseIo(
      ObjectStore warehouse, OutsideIo outside, TableFolders folders, IoPool ioPool) {
    this.outside = outside;
    this.warehouse = warehouse;
    this.store = new WriteGroup(warehouse, ioPool);
    this.folders = folders;
  }

  /** A copy for one writer, which uploads small files in the background until {@link #putLast}. */
  public WarehouseIo overlapping(IoPool ioPool) {
    return new WarehouseIo(warehouse, outside, folders, ioPool);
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

  public TableFolders folders() {
    return folders;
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
    return new TableFolder(locationOf(keyPrefix() + tableId));
  }

  /** What the keys of the files that are written here start with. */
  public String keyPrefix() {
    return folders.own();
  }

  public boolean owns(String location) {
    return folders.keyStartIn(location) >= 0;
  }

  /**
   * The location of a file that an entry names by its key, or by its location if it is not ours.
   */
  public String locationOf(String keyOrLocation) {
    return folders.isKey(keyOrLocation)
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
    int start = folders.keyStartIn(location);
    if (start < 0) {
      throw SqlState.NOT_SUPPORTED.error(
          "The file %s is not one of the warehouse's own, at %s.", location, store.root());
    }
    return location.substring(start);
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
