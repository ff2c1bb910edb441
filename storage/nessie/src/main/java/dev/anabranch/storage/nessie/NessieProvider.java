package dev.anabranch.storage.nessie;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.warehouse.VersionServer;

/** Serves {@code nessie.uri}. */
public final class NessieProvider implements VersionServer.Provider {
  @Override
  public VersionServer connect(Settings settings) {
    return new NessieServer(settings);
  }
}
