package dev.anabranch.storage.object;

import dev.anabranch.storage.config.Settings;
import java.util.Set;

/** A kind of store that lives in its own module and is found by {@code ServiceLoader}. */
public interface ObjectStoreProvider {
  /** The lower-case URI schemes that it serves. */
  Set<String> schemes();

  /** Opens the store whose root is {@code location}, and writes nothing. */
  ObjectStore open(String location, Settings settings);

  /** What {@link #open} would reach, and as whom. It makes no request. */
  default StoreIdentity identify(String location, Settings settings) {
    return new StoreIdentity(location.replaceFirst("/+$", ""), settings.clientProperties());
  }

  /** For many stores that come and go, as those do whose keys a catalog hands out. */
  default Connections connections() {
    return this::open;
  }

  /** Opens stores that use its network connections, and so need no close of their own. */
  interface Connections extends AutoCloseable {
    ObjectStore open(String location, Settings settings);

    @Override
    default void close() {}
  }
}
