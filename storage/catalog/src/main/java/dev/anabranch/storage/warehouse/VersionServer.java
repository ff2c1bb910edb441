package dev.anabranch.storage.warehouse;

import dev.anabranch.storage.commit.CommitStore;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.object.ObjectStores;
import dev.anabranch.storage.version.Horizon;
import dev.anabranch.storage.version.VersionStore;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import java.util.function.Function;

/** A connection to a server that keeps the refs in place of the warehouse's log: Nessie. */
public interface VersionServer extends AutoCloseable {
  /** Lives in its own module, and is found by {@link ServiceLoader}. */
  interface Provider {
    /** Fails unless the server answers. Writes nothing. */
    VersionServer connect(Settings settings);
  }

  /**
   * What stays in the warehouse.
   *
   * @param horizon one that retains everything, since no vacuum runs
   * @param beforeWrite brings the warehouse to the current format, or refuses a driver too old for
   *     it
   */
  record Files(
      String warehouseId,
      CommitStore commits,
      Tables tables,
      Horizon horizon,
      Consumer<Cancellation> beforeWrite) {}

  /**
   * The server's refs and commits for each author, over caches that they share and that start
   * empty.
   */
  Function<String, VersionStore> versions(Files files);

  @Override
  void close();

  /** The server that the settings name, if any. */
  static Optional<VersionServer> connect(Settings settings) {
    if (settings.withPrefix("nessie.").isEmpty()) {
      return Optional.empty();
    }
    if (!settings.text(Property.SANDBOX).isEmpty()) {
      throw SqlState.NOT_SUPPORTED.error(
          "A sandbox cannot keep writes from a Nessie server. Leave out sandbox, and use a branch.");
    }
    if (ObjectStores.isInMemory(settings.location())) {
      throw SqlState.NOT_SUPPORTED.error(
          "Nessie would outlive files in mem:. With nessie.uri, name a folder, s3:// or hdfs://.");
    }
    Provider provider =
        ServiceLoader.load(Provider.class, VersionServer.class.getClassLoader())
            .findFirst()
            .orElseThrow(
                () ->
                    SqlState.CANNOT_CONNECT.error(
                        "nessie.uri needs anabranch.jar, or anabranch-storage-nessie on the class path."));
    return Optional.of(provider.connect(settings));
  }
}
