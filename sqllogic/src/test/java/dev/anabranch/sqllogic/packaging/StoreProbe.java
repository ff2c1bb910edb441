package dev.anabranch.sqllogic.packaging;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStores;
import java.util.Map;

/** Writes one object to S3, as any of the three jars can. */
final class StoreProbe {
  private StoreProbe() {}

  public static void main(String[] arguments) {
    Settings settings = new Settings("", Map.of("s3.path-style-access", "true"));
    try (ObjectStore store = ObjectStores.open("s3://lake/probe", settings)) {
      store.put("a", new byte[1]);
    }
  }
}
