package dev.anabranch.storage.fileio;

import dev.anabranch.storage.object.OutsideStores;
import java.util.Map;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** A {@link FileIO} for files outside the warehouse, by their absolute locations. */
@SuppressWarnings("serial") // Iceberg asks for Serializable; the driver never serializes it.
public class OutsideIo implements FileIO {
  private final OutsideStores stores;

  public OutsideIo(OutsideStores stores) {
    this.stores = stores;
  }

  /** The S3 settings, such as vended credentials, that a catalog supplied for this file. */
  protected Map<String, String> grantedFor(String location) {
    return Map.of();
  }

  private OutsideStores.Address find(String location) {
    return stores.find(location, grantedFor(location));
  }

  @Override
  public InputFile newInputFile(String location) {
    return newInputFile(location, -1);
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    OutsideStores.Address file = find(location);
    return new StoreInputFile(file.store(), file.key(), location, length);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    OutsideStores.Address file = find(location);
    return new StoreOutputFile(file.store(), file.key(), location);
  }

  @Override
  public void deleteFile(String location) {
    OutsideStores.Address file = find(location);
    file.store().delete(file.key());
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }
}
