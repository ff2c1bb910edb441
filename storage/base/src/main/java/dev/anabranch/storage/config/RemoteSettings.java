package dev.anabranch.storage.config;

import dev.anabranch.storage.type.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The properties {@code remote.<name>.*}, which are those of the client of a remote's store. */
public final class RemoteSettings {
  private static final String PREFIX = "remote.";
  private static final Pattern PROPERTY =
      Pattern.compile("remote\\.([^.]+)\\.((?:s3|client|hadoop)\\..+)");
  private static final String OUTSIDE_FILES = ".outside_files";
  private static final Pattern HDFS_CLUSTER = Pattern.compile("(?i)hdfs:(?://([^/]*))?.*");

  private RemoteSettings() {}

  /** Whether it is one of a remote's properties. */
  static boolean isProperty(String name) {
    Matcher parts = PROPERTY.matcher(name);
    return parts.matches()
        ? ConnectionUrl.isProperty(parts.group(2))
        : name.matches("remote\\.[^.]+\\" + OUTSIDE_FILES);
  }

  /** Tests whether a table that travels from or to the remote may read the file at a location. */
  public static Predicate<String> outsideFiles(String remote, Settings settings) {
    List<String> folders =
        settings.withPrefix(PREFIX).entrySet().stream()
            .filter(one -> Names.same(one.getKey(), PREFIX + remote + OUTSIDE_FILES))
            .flatMap(one -> Stream.of(one.getValue().split(",")))
            .filter(folder -> !folder.isBlank())
            .map(folder -> withoutFileScheme(folder.strip()).replaceFirst("/*$", "/"))
            .toList();
    return location ->
        folders.stream().anyMatch(withoutFileScheme(location)::startsWith)
            && !List.of(location.split("[/\\\\]")).contains("..");
  }

  private static String withoutFileScheme(String location) {
    return LocalPaths.ofFileLocation(location).orElse(location);
  }

  /**
   * The remote's own properties. If it has none, it gets those of the connection's that lead to the
   * same endpoint: anybody who can write to the warehouse can have recorded its location.
   */
  public static Map<String, String> of(String remote, String location, Settings settings) {
    Map<String, String> values = new HashMap<>();
    settings
        .withPrefix(PREFIX)
        .forEach(
            (name, value) -> {
              Matcher parts = PROPERTY.matcher(name);
              if (parts.matches() && Names.same(parts.group(1), remote)) {
                values.put(parts.group(2), value);
              }
            });
    if (values.isEmpty()) {
      // An S3 location names no endpoint: that comes with the keys.
      values.putAll(settings.withPrefix("s3."));
      values.putAll(settings.withPrefix("client."));
      if (clusterOf(location).isPresent()
          && clusterOf(location).equals(clusterOf(settings.location()))) {
        values.putAll(settings.withPrefix("hadoop."));
      }
    }
    return values;
  }

  /** The properties that give a remote the client that {@code own} would open it with. */
  public static Map<String, String> naming(String remote, Settings own) {
    Map<String, String> values = new HashMap<>();
    own.clientProperties()
        .forEach((name, value) -> values.put(PREFIX + remote + "." + name, value));
    return values;
  }

  private static Optional<String> clusterOf(String location) {
    Matcher parts = HDFS_CLUSTER.matcher(location);
    return parts.matches()
        ? Optional.of(Objects.requireNonNullElse(parts.group(1), ""))
        : Optional.empty();
  }
}
