package dev.anabranch.storage.version;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.Map;

class LogVersionStoreTest extends VersionStoreContract {
  private final MemoryStore store = new MemoryStore();

  @Override
  protected Warehouse connect(Map<String, String> properties) {
    return Warehouse.open(store, new Settings(store.root(), properties));
  }
}
