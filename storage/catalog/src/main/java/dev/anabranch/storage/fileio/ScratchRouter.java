package dev.anabranch.storage.fileio;

import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.object.ForwardingStore;
import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStores;
import dev.anabranch.storage.object.StoreErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Mounts temporary folders into a warehouse's keys, so that their tables read like any other. */
public final class ScratchRouter extends ForwardingStore {
  private final Map<String, Mount> mounts = new ConcurrentHashMap<>();

  /** {@code directory} is null for a warehouse in memory, whose scratch files are in memory too. */
  private record Mount(ObjectStore store, @Nullable Path directory) {}

  public ScratchRouter(ObjectStore warehouse) {
    super(warehouse);
  }

  /** Returns a new mount's name. Keys that contain it go to a folder created on first write. */
  public String mount(Settings settings) {
    String name = "anabranch-scratch-" + UUID.randomUUID();
    Path directory = Path.of(settings.text(Property.TEMP_DIRECTORY), name).toAbsolutePath();
    mounts.put(
        name,
        isInMemory()
            ? new Mount(new MemoryStore(), null)
            : new Mount(ObjectStores.open(directory.toString(), settings), directory));
    return name;
  }

  public void unmount(String name) {
    Mount mount = mounts.remove(name);
    Path directory = mount == null ? null : mount.directory();
    if (directory != null && Files.exists(directory)) {
      try (Stream<Path> paths = Files.walk(directory)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      } catch (IOException e) {
        throw StoreErrors.of("delete", directory.toString(), e);
      }
    }
  }

  @Override
  protected ObjectStore storeOf(String key) {
    for (Map.Entry<String, Mount> mount : mounts.entrySet()) {
      if (key.contains(mount.getKey())) {
        return mount.getValue().store();
      }
    }
    return super.storeOf(key);
  }
}
