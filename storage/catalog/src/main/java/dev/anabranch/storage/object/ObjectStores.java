package dev.anabranch.storage.object;

import dev.anabranch.storage.config.LocalPaths;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.SqlState;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Opens the store that a location names. No store fails with class 08: statements open them too,
 * and a pool would take that for a broken connection.
 */
public final class ObjectStores {
  /** One letter before a colon is a Windows drive. */
  private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]+):");

  private ObjectStores() {}

  /** The store rooted at a folder, which need not exist. Opening writes nothing. */
  public static ObjectStore open(String location, Settings settings) {
    Matcher matcher = SCHEME.matcher(location);
    if (!matcher.lookingAt()) {
      return disk(location);
    }
    String scheme = matcher.group(1).toLowerCase(Locale.ROOT);
    String rest = location.substring(matcher.end());
    return switch (scheme) {
      case "mem" -> rest.isEmpty() ? new MemoryStore() : MemoryStore.shared(rest);
      case "file" -> disk(pathOfFileLocation(location));
      default -> provider(scheme).open(location, settings);
    };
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
    return new DiskStore(path, new Syncer());
  }

  static Path path(String text) {
    try {
      return Path.of(text);
    } catch (InvalidPathException e) {
      throw SqlState.INVALID_ARGUMENT.error(e, "'%s' is not a path: %s.", text, e.getReason());
    }
  }

  private static ObjectStoreProvider provider(String scheme) {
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
