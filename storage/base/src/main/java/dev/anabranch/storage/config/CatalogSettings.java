package dev.anabranch.storage.config;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The properties {@code catalog.<name>.*} of one attached catalog. {@code hive.*} and {@code
 * rest.*} are short for a catalog whose name is its type. It has no {@code toString}: it may hold
 * secrets.
 */
public final class CatalogSettings {
  private static final String FAMILY = "catalog.";
  private static final Pattern PROPERTY = Pattern.compile("catalog\\.([^.]+)\\.(.+)");
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_-]+");
  private static final List<String> TYPES = List.of("hive", "rest");
  private static final Set<String> SYSTEM_SCHEMAS = Set.of("sys", "information_schema");
  private static final List<String> OWN = List.of("type", "uri", "writable", "timeout");

  private final String name;
  private final String type;
  private final String prefix;
  private final Map<String, String> values;

  private CatalogSettings(String name, String type, String prefix, Map<String, String> values) {
    this.name = name;
    this.type = type;
    this.prefix = prefix;
    this.values = new HashMap<>(values);
    normalize("writable", Property.REST_WRITABLE);
    normalize("timeout", Property.REST_TIMEOUT);
  }

  /**
   * Validates an option of any catalog by the syntax and default of the {@code rest.*} property.
   */
  private void normalize(String option, Property like) {
    values.put(
        option, like.normalize(property(option), values.getOrDefault(option, like.defaultValue())));
  }

  public static boolean isProperty(String property) {
    return PROPERTY.matcher(property).matches();
  }

  /** Whether it is one of those that we read, and not one for a server's client. */
  static boolean isOwnProperty(String property) {
    Matcher parts = PROPERTY.matcher(property);
    return parts.matches() && OWN.contains(parts.group(2));
  }

  /** The catalogs that the settings attach, in order of name. */
  public static List<CatalogSettings> in(Settings settings) {
    Map<String, CatalogSettings> catalogs = new TreeMap<>();
    for (String type : TYPES) {
      Map<String, String> values = new HashMap<>();
      settings
          .withPrefix(type + ".")
          .forEach((key, value) -> values.put(key.substring(type.length() + 1), value));
      if (values.containsKey("uri")) {
        catalogs.put(type, new CatalogSettings(type, type, type + ".", values));
      }
    }
    byName(settings)
        .forEach(
            (name, values) -> {
              CatalogSettings catalog = named(name, values);
              CatalogSettings other = catalogs.put(catalog.name, catalog);
              if (other != null) {
                throw SqlState.CANNOT_CONNECT.error(
                    "%s and %s both attach a catalog named '%s'. Leave one out, or rename it.",
                    other.property("uri"), catalog.property("uri"), catalog.name);
              }
            });
    CatalogSettings namesake = catalogs.get(Names.fold(settings.text(Property.CATALOG)));
    if (namesake != null) {
      throw SqlState.CANNOT_CONNECT.error(
          "%s attaches the catalog '%s', so the property catalog must give the warehouse another name.",
          namesake.property("uri"), namesake.name);
    }
    return List.copyOf(catalogs.values());
  }

  /** Names that differ only in case are one catalog's. */
  private static Map<String, Map<String, String>> byName(Settings settings) {
    Map<String, Map<String, String>> byName = new TreeMap<>();
    settings
        .withPrefix(FAMILY)
        .forEach(
            (key, value) -> {
              Matcher parts = PROPERTY.matcher(key);
              if (!parts.matches()) {
                return;
              }
              String name = Names.fold(parts.group(1));
              String other =
                  byName.computeIfAbsent(name, any -> new HashMap<>()).put(parts.group(2), value);
              if (other != null && !other.equals(value)) {
                throw SqlState.CANNOT_CONNECT.error(
                    "The property %s%s.%s is given twice, in different letter case.",
                    FAMILY, name, parts.group(2));
              }
            });
    return byName;
  }

  private static CatalogSettings named(String name, Map<String, String> values) {
    String prefix = FAMILY + name + ".";
    if (!NAME.matcher(name).matches() || SYSTEM_SCHEMAS.contains(name)) {
      throw SqlState.CANNOT_CONNECT.error(
          "A catalog cannot be named '%s'. Use letters, digits, '_' and '-', and no system schema's name.",
          name);
    }
    String type = Names.fold(values.getOrDefault("type", "").strip());
    if (!TYPES.contains(type)) {
      throw SqlState.CANNOT_CONNECT.error(
          "The catalog '%s' needs the property %stype, which is %s.",
          name, prefix, String.join(" or ", TYPES));
    }
    if (!values.containsKey("uri")) {
      throw SqlState.CANNOT_CONNECT.error(
          "The catalog '%s' needs the property %suri.", name, prefix);
    }
    return new CatalogSettings(name, type, prefix, values);
  }

  /** In lower case. */
  public String name() {
    return name;
  }

  public String type() {
    return type;
  }

  /** The whole name of one of its properties, as the user would write it. */
  public String property(String option) {
    return prefix + option;
  }

  public String uri() {
    return Objects.requireNonNull(values.get("uri"));
  }

  public boolean writable() {
    return Boolean.parseBoolean(values.get("writable"));
  }

  /** How long one request may take. */
  public Duration timeout() {
    return Duration.ofSeconds(Integer.parseInt(values.get("timeout")));
  }

  /** The properties that are meant for the server's client, without the prefix. */
  public Map<String, String> clientProperties() {
    Map<String, String> properties = new HashMap<>(values);
    OWN.forEach(properties::remove);
    return properties;
  }
}
