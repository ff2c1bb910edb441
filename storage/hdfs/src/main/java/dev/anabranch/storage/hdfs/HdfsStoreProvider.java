package dev.anabranch.storage.hdfs;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStoreProvider;
import dev.anabranch.storage.object.StoreIdentity;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.security.UserGroupInformation;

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

  /** A client acts as the user who opened it, who may be one of many under {@code doAs}. */
  @Override
  public StoreIdentity identify(String location, Settings settings) {
    try {
      return new StoreIdentity(
          location.replaceFirst("(?<=[^/:])/+$", ""),
          List.of(settings.withPrefix(PROPERTIES), UserGroupInformation.getCurrentUser()));
    } catch (IOException e) {
      throw SqlState.IO_ERROR.error(e, "Cannot tell which user is to open %s (%s).", location, e);
    }
  }
}
