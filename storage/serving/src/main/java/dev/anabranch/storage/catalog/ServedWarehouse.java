package dev.anabranch.storage.catalog;

import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.ObjectStores;
import dev.anabranch.storage.resource.Lease;
import dev.anabranch.storage.resource.RefCounted;
import dev.anabranch.storage.warehouse.Warehouse;
import dev.anabranch.storage.warehouse.WarehouseKey;
import java.util.HashMap;
import java.util.Map;

/** A hold on a warehouse. Catalogs on its several refs share one client, log state and cache. */
final class ServedWarehouse implements AutoCloseable {
  private static final RefCounted<WarehouseKey, Warehouse> OPEN =
      new RefCounted<>(Warehouse::close);

  private final Lease<Warehouse> lease;
  private final Warehouse warehouse;

  ServedWarehouse(Settings settings) {
    if (ObjectStores.isInMemory(settings.location())
        || !settings.text(Property.SANDBOX).isEmpty()) {
      throw SqlState.NOT_SUPPORTED.error(
          "Other engines open the files themselves, and cannot reach those of mem: or a sandbox.");
    }
    this.lease =
        OPEN.acquire(
            Warehouse.keyOf(settings), () -> Warehouse.open(settings), Warehouse::isCurrent);
    this.warehouse = lease.get().forUser(settings.text(Property.USER));
  }

  /** Fails where opening the warehouse would create it. */
  static void requireExisting(Settings settings) {
    Map<String, String> readOnly = new HashMap<>(settings.withPrefix(""));
    readOnly.put(Property.READ_ONLY.key(), "true");
    new ServedWarehouse(new Settings(settings.location(), readOnly)).close();
  }

  Warehouse warehouse() {
    return warehouse;
  }

  @Override
  public void close() {
    lease.close();
  }
}
