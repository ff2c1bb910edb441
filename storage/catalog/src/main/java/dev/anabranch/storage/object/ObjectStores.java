package dev.anabranch.storage.object;

import dev.anabranch.storage.config.LocalPaths;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.SqlState;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Opens the store that a location names. No store fails with class 08: statements open them too,
 * and a pool would take that for a broken connection.
 */
public final class ObjectStores {
  private static final String MEMORY = "mem";

  /** One letter before a colon is a Windows drive. */
  private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]+):");

  /** A search of the class path would take longer than the rest of a second connection. */
  private static final Map<String, ObjectStoreProvider> PROVIDERS = new ConcurrentHashMap<>();

  private ObjectStores() {}

  /** The store rooted at a folder, which need not exist. Opening writes nothing. */
  public static ObjectStore open(String location, Settings settings) {
    String scheme = schemeOf(location);
    return switch (scheme) {
      case "" -> disk(location);
      case "file" -> disk(pathOfFileLocation(location));
      case MEMORY ->
          isPrivate(location) ? new MemoryStore() : MemoryStore.shared(memoryName(location));
      default -> {
        ObjectStore store = provider(scheme).open(location, settings);
        yield store.isRemote() ? new CancellableReads(store) : store;
      }
    };
  }

  /** What {@link #open} would reach, and as whom. It sets up no client, and makes no request. */
  public static StoreIdentity identify(String location, Settings settings) {
    String scheme = schemeOf(location);
    return switch (scheme) {
      case "", "file" -> new StoreIdentity(open(location, settings).root(), Map.of());
      case MEMORY -> new StoreIdentity(MEMORY + ":" + memoryName(location), Map.of());
      default -> provider(scheme).identify(location, settings);
    };
  }

  /** {@link ObjectStore#isInMemory}, for a store that is not to be opened if it is. */
  public static boolean isInMemory(String location) {
    return schemeOf(location).equals(MEMORY);
  }

  public static boolean isOnDisk(String location) {
    String scheme = schemeOf(location);
    return scheme.isEmpty() || scheme.equals("file");
  }

  /** Whether each {@link #open} gives a new, empty store. */
  public static boolean isPrivate(String location) {
    return isInMemory(location) && memoryName(location).isEmpty();
  }

  private static String memoryName(String location) {
    return location.substring(MEMORY.length() + 1);
  }

  private static String schemeOf(String location) {
    Matcher matcher = SCHEME.matcher(location);
    return matcher.lookingAt() ? matcher.group(1).toLowerCase(Locale.ROOT) : "";
  }

  /** The location, with a relative path taken from the working directory. */
  public static String absolute(String location) {
    return SCHEME.matcher(location).lookingAt()
        ? location
        : path(location).toAbsolutePath().normalize().toString().replace(File.separatorChar, '/');
  }

  private static String pathOfFileLocation(String location) {
    return LocalPaths.ofFileLocation(location)
        .orElseThrow(
            () ->
                SqlState.INVALID_ARGUMENT.error(
                    "The location '%s' names a host. Write file:///path for a local folder.",
                    location));
  }

  private static ObjectStore disk(String folder) {
    if (folder.isBlank()) {
      throw SqlState.INVALID_ARGUMENT.error(
          "The location is empty. Name a folder, mem:, s3://bucket/prefix or hdfs://host/path.");
    }
    Path path = path(folder);
    if (Files.isRegularFile(path)) {
      throw SqlState.INVALID_ARGUMENT.error("%s is a file, not a folder.", folder);
    }
    return new DiskStore(path, Disk.of(path));
  }

  static Path path(String text) {
    try {
      return Path.of(text);
    } catch (InvalidPathException e) {
      throw SqlState.INVALID_ARGUMENT.error(e, "'%s' is not a path: %s.", text, e.getReason());
    }
  }

  static ObjectStoreProvider provider(String scheme) {
    return PROVIDERS.computeIfAbsent(scheme, ObjectStores::findProvider);
  }

  private static ObjectStoreProvider findProvider(String scheme) {
    for (ObjectStoreProvider provider :
        ServiceLoader.load(ObjectStoreProvider.class, ObjectStores.class.getClassLoader())) {
      if (provider.schemes().contains(scheme)) {
        return provider;
      }
    }
    throw SqlState.INVALID_ARGUMENT.error(
        switch (scheme) {
          case "hdfs" ->
              "A location in %s: needs anabranch-all.jar, or anabranch-storage-hdfs on the class path.";
          case "s3", "s3a" ->
              "A location in %s: needs anabranch.jar, or anabranch-storage-s3 on the class path.";
          default ->
              "'%s:' is not a kind of location. Name a folder, mem:, s3://bucket/prefix or hdfs://host/path.";
        },
        scheme);
  }
}
