package dev.anabranch.storage.warehouse;

import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.object.ObjectStores;
import dev.anabranch.storage.object.StoreIdentity;
import dev.anabranch.storage.resource.Caller;
import java.util.Map;

/**
 * What callers must agree on to share an open warehouse: the store, all credentials, and all that
 * restricts them. So nobody gains anything from another's clients or caches.
 */
public record WarehouseKey(
    StoreIdentity store,
    Map<String, String> clientProperties,
    Caller caller,
    String sandbox,
    boolean readOnly,
    boolean externalAccess) {
  public static WarehouseKey of(Settings settings) {
    String sandbox = settings.text(Property.SANDBOX);
    return new WarehouseKey(
        sandbox.isEmpty() && ObjectStores.isPrivate(settings.location())
            ? new StoreIdentity(settings.location(), new Object())
            : ObjectStores.identify(settings.location(), settings),
        settings.clientProperties(),
        Caller.current(),
        sandbox,
        settings.flag(Property.READ_ONLY),
        settings.flag(Property.EXTERNAL_ACCESS));
  }

  /** The properties may hold secrets. */
  @Override
  public String toString() {
    return store.root();
  }
}
