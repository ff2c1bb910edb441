package dev.anabranch.storage.config;

import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.anabranch.storage.error.SqlState;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A connection's location and properties. It has no {@code toString}: it may hold secrets. */
public final class Settings {
  private final String location;
  private final Map<String, String> values;

  /** By ordinal, defaults included: statements ask for several each time they run. */
  private final String[] texts = new String[Property.values().length];

  private final @Nullable Long[] numbers = new Long[texts.length];
  private final @Nullable ZoneId zone;
  private @Nullable Path tempDirectory;

  /** Refuses a value that its property cannot take. */
  public Settings(String location, Map<String, String> values) {
    this.location = LocalPaths.resolve(location);
    Map<String, String> normalized = new HashMap<>(values);
    for (Property property : Property.values()) {
      normalized.computeIfPresent(property.key(), (key, value) -> property.normalize(value));
    }
    this.values = Map.copyOf(normalized);
    for (Property property : Property.values()) {
      String value = normalized.get(property.key());
      texts[property.ordinal()] = value == null ? property.defaultValue() : value;
    }
    this.zone =
        normalized.containsKey(Property.TIME_ZONE.key())
            ? ZoneId.of(texts[Property.TIME_ZONE.ordinal()])
            : null;
  }

  /** The URL's part between {@code jdbc:anabranch:} and {@code ?}, with a local path resolved. */
  public String location() {
    return location;
  }

  public String text(Property property) {
    return property == Property.TIME_ZONE && zone == null
        ? property.defaultValue()
        : texts[property.ordinal()];
  }

  public boolean flag(Property property) {
    return Boolean.parseBoolean(text(property));
  }

  public int count(Property property) {
    return Math.toIntExact(number(property));
  }

  public long bytes(Property property) {
    return number(property);
  }

  /** Zero means no limit. */
  public Duration duration(Property property) {
    return Duration.ofMillis(number(property));
  }

  /** Whether the property was given, and does not just have its default. */
  public boolean has(Property property) {
    return values.containsKey(property.key());
  }

  /** These settings, with other values for some properties. */
  public Settings with(Map<String, String> changes) {
    Map<String, String> all = new HashMap<>(values);
    all.putAll(changes);
    return new Settings(location, all);
  }

  private long number(Property property) {
    Long known = numbers[property.ordinal()];
    if (known == null) {
      known = Long.valueOf(text(property));
      numbers[property.ordinal()] = known;
    }
    return known;
  }

  public void requireExternalAccess() {
    if (!flag(Property.EXTERNAL_ACCESS)) {
      throw SqlState.NOT_PERMITTED.error(
          "A connection with external_access=false cannot name a file, a location or a source.");
    }
  }

  /** With no {@code time_zone}, it follows the JVM's default. */
  public ZoneId timeZone() {
    return zone == null ? ZoneId.systemDefault() : zone;
  }

  public Path tempDirectory() {
    Path known = tempDirectory;
    if (known == null) {
      known = Path.of(text(Property.TEMP_DIRECTORY));
      tempDirectory = known;
    }
    return known;
  }

  /**
   * The properties that a store's or a catalog's client may read, and so all that may hold its
   * credentials. Unknown properties are included.
   */
  public Map<String, String> clientProperties() {
    Map<String, String> properties = new HashMap<>(values);
    for (Property own : Property.values()) {
      if (!own.key().contains(".") || own.key().startsWith("debug.")) {
        properties.remove(own.key());
      }
    }
    properties.keySet().removeIf(SourceSettings::isProperty);
    return Map.copyOf(properties);
  }

  /** The properties of one family, such as {@code s3.}, under their whole names. */
  public Map<String, String> withPrefix(String prefix) {
    return values.entrySet().stream()
        .filter(entry -> entry.getKey().startsWith(prefix))
        .collect(toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
