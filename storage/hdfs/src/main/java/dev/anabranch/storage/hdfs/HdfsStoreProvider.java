package dev.anabranch.storage.hdfs;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStoreProvider;
import java.util.Set;

/** Opens {@code hdfs://host:port/path}, on Hadoop's own settings and the {@code hadoop.*} ones. */
public final class HdfsStoreProvider implements ObjectStoreProvider {
  private static final String PROPERTIES = "hadoop.";

  @Override
  public Set<String> schemes() {
    return Set.of("hdfs");
  }

  @Override
  public ObjectStore open(String location, Settings settings) {
    return HdfsStore.open(location, settings.withPrefix(PROPERTIES));
  }
}
