package dev.anabranch.storage.catalog;

import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.fileio.OutsideIo;
import dev.anabranch.storage.fileio.TableFolders;
import dev.anabranch.storage.fileio.WarehouseIo;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStores;
import dev.anabranch.storage.object.OutsideStores;
import dev.anabranch.storage.object.ReadOnlyStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;

/**
 * A serializable {@link FileIO} that an engine can send to its workers. Each opens its own store.
 */
final class CatalogIo implements FileIO {
  private static final long serialVersionUID = 1;

  private record Opened(ObjectStore store, OutsideStores outside, WarehouseIo io) {}

  private final String root;
  private final String warehouseId;

  @SuppressWarnings("NonApiType") // Both Java and Kryo can serialize this kind of map.
  private final HashMap<String, String> properties;

  @SuppressWarnings("NonApiType") // Likewise.
  private volatile ArrayList<String> origins;

  private transient @Nullable Opened opened;

  CatalogIo(WarehouseIo files, Settings settings) {
    this.root = files.root();
    this.warehouseId = files.folders().warehouseId();
    this.origins = new ArrayList<>(files.folders().origins());
    this.properties = new HashMap<>(settings.withPrefix(""));
  }

  /** A fetch may have brought files of another warehouse, which must be read here and not there. */
  void catchUp(WarehouseIo files) {
    origins = new ArrayList<>(files.folders().origins());
  }

  private synchronized WarehouseIo io() {
    if (opened == null) {
      Settings settings = new Settings(root, properties);
      ObjectStore store = ObjectStores.open(root, settings);
      ObjectStore guarded = settings.flag(Property.READ_ONLY) ? new ReadOnlyStore(store) : store;
      OutsideStores outside = new OutsideStores(settings);
      opened =
          new Opened(
              store,
              outside,
              new WarehouseIo(
                  guarded, new OutsideIo(outside), new TableFolders(warehouseId, () -> origins)));
    }
    return opened.io();
  }

  @Override
  public InputFile newInputFile(String location) {
    return io().newInputFile(location);
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return io().newInputFile(location, length);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return io().newOutputFile(location);
  }

  @Override
  public void deleteFile(String location) {
    io().deleteFile(location);
  }

  /** None, since they may hold secrets. */
  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  @Override
  public synchronized void close() {
    if (opened != null) {
      opened.outside().close();
      opened.store().close();
      opened = null;
    }
  }
}
