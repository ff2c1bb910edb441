package dev.anabranch.storage.remote;

import dev.anabranch.storage.config.ConnectionUrl;
import dev.anabranch.storage.config.LocalPaths;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.RemoteSettings;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.ConfinedStore;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStores;
import dev.anabranch.storage.version.Remote;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.Map;

/** Opens remotes, with no more of a connection's credentials than are meant for them. */
public final class RemoteWarehouses {
  private RemoteWarehouses() {}

  /** The location as it is stored: absolute, and with no secret in it. */
  public static String locationOf(String text, Settings settings) {
    settings.requireExternalAccess();
    if (ConnectionUrl.mayHoldCredentials(text)) {
      throw SqlState.INVALID_ARGUMENT.error(
          "A remote's location is stored, so it takes no credentials or properties. Give the connection properties such as remote.origin.s3.access-key-id.");
    }
    if (text.isBlank() || text.startsWith(ConnectionUrl.PREFIX) || ObjectStores.isPrivate(text)) {
      throw SqlState.INVALID_ARGUMENT.error(
          "'%s' is not a remote's location. Name a folder, s3://bucket/prefix or hdfs://host/path.",
          text);
    }
    return ObjectStores.absolute(LocalPaths.resolve(text));
  }

  /** Only a push writes, and it creates the warehouse if the location is empty. */
  public static Warehouse open(Remote remote, boolean forPush, Settings settings) {
    settings.requireExternalAccess();
    Map<String, String> values = RemoteSettings.of(remote.name(), remote.location(), settings);
    values.put(Property.USER.key(), settings.text(Property.USER));
    values.put(Property.READ_ONLY.key(), Boolean.toString(!forPush));
    Settings theirs = new Settings(remote.location(), values);
    try {
      if (ObjectStores.identify(remote.location(), theirs)
          .equals(ObjectStores.identify(settings.location(), settings))) {
        throw SqlState.INVALID_ARGUMENT.error(
            "The remote '%s' is this warehouse itself.", remote.name());
      }
      ObjectStore store = ObjectStores.open(remote.location(), theirs);
      if (!forPush && !Warehouse.existsIn(store)) {
        store.close();
        throw SqlState.MISSING_FILE.error(
            "There is no warehouse at %s. Check the location; the first PUSH creates one.",
            remote.location());
      }
      return Warehouse.open(
          ObjectStores.isOnDisk(remote.location()) ? new ConfinedStore(store) : store, theirs);
    } catch (AnabranchException e) {
      // A pool would take class 08 for a fault of this connection.
      throw e.state() == SqlState.CANNOT_CONNECT
          ? SqlState.IO_ERROR.error(
              e, "Cannot use the remote '%s'. %s", remote.name(), String.valueOf(e.getMessage()))
          : e;
    }
  }
}
