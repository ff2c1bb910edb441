package dev.anabranch.storage.config;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.error.Suggestions;
import dev.anabranch.storage.type.Names;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The properties {@code source.<name>.*}. It shows only its name: the others may be secret. */
public final class SourceSettings {
  private static final Pattern PROPERTY =
      Pattern.compile("source\\.([^.]+)\\.(url|user|password|option\\..+)");
  private static final String OPTION = "option.";
  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i).*(pass|pwd|secret|token|jaas|key).*");
  private static final Pattern SECRET_IN_URL =
      Pattern.compile("(?i)(?:password|pwd|secret|token)\\w*=([^&;]+)|://[^/:@]*:([^@]+)@");

  private final String name;
  private final Map<String, String> values;

  private SourceSettings(String name, Map<String, String> values) {
    this.name = name;
    this.values = values;
  }

  public static boolean isProperty(String property) {
    return PROPERTY.matcher(property).matches();
  }

  /** The valid properties of the source that a misspelt property names, for a suggestion. */
  public static List<String> propertiesLike(String property) {
    String prefix = "source." + property.split("\\.", 3)[1] + ".";
    return List.of(prefix + "url", prefix + "user", prefix + "password");
  }

  public static SourceSettings named(String name, Settings settings) {
    Map<String, String> values = new HashMap<>();
    Set<String> known = new TreeSet<>();
    settings
        .withPrefix("source.")
        .forEach(
            (property, value) -> {
              Matcher parts = PROPERTY.matcher(property);
              if (parts.matches()) {
                known.add(parts.group(1));
                if (Names.same(parts.group(1), name)) {
                  values.put(parts.group(2), value);
                }
              }
            });
    if (!values.containsKey("url")) {
      throw SqlState.UNKNOWN_OBJECT.error(
          "There is no source '%s'.%s Give the connection the property source.%s.url.",
          name, values.isEmpty() ? Suggestions.didYouMean(name, List.copyOf(known)) : "", name);
    }
    return new SourceSettings(Names.fold(name), values);
  }

  public String name() {
    return name;
  }

  public String url() {
    return Objects.requireNonNull(values.get("url"));
  }

  /** What the source's client is given: the options, {@code user} and {@code password}. */
  public Map<String, String> clientProperties() {
    Map<String, String> properties = new HashMap<>();
    values.forEach(
        (key, value) -> {
          if (!key.equals("url")) {
            properties.put(key.startsWith(OPTION) ? key.substring(OPTION.length()) : key, value);
          }
        });
    return properties;
  }

  /**
   * An error that quotes the client's, with secrets masked. It has no cause, which could leak one.
   */
  public AnabranchException failure(SqlState state, String doing, Throwable cause) {
    Throwable root = cause;
    while (root.getCause() != null && root.getCause().getMessage() != null) {
      root = root.getCause();
    }
    String reason =
        Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
    if (root != cause && !reason.contains(String.valueOf(root.getMessage()))) {
      reason += " (" + root.getMessage() + ")";
    }
    for (String secret : secrets()) {
      reason = reason.replace(secret, "***");
    }
    return state.error(
        "The source '%s' failed while %s: %s", name, doing, reason.replaceAll("\\s+", " "));
  }

  /** The secrets to mask, longest first, since one may contain another. */
  private List<String> secrets() {
    Stream<String> inUrl =
        SECRET_IN_URL.matcher(url()).results().map(m -> m.group(m.group(1) == null ? 2 : 1));
    Stream<String> apart =
        values.entrySet().stream()
            .filter(entry -> SECRET_NAME.matcher(entry.getKey()).matches())
            .map(Map.Entry::getValue);
    return Stream.concat(Stream.of(url()), Stream.concat(inUrl, apart))
        .filter(secret -> !secret.isEmpty())
        .sorted(Comparator.comparing(String::length).reversed())
        .toList();
  }

  @Override
  public String toString() {
    return name;
  }
}
