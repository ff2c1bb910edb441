package dev.anabranch.storage.nessie;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.version.VersionStoreContract;
import dev.anabranch.storage.warehouse.Warehouse;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

@Tag("servers")
class NessieVersionStoreTest extends VersionStoreContract {
  private final Nessie nessie = Nessie.empty();

  @TempDir Path folder;

  @Override
  protected Warehouse connect(Map<String, String> properties) {
    Map<String, String> all = new HashMap<>(properties);
    all.put("nessie.uri", nessie.uri());
    return Warehouse.open(new Settings(folder.toString(), all));
  }
}
