package dev.anabranch.storage.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.error.Suggestions;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A parsed {@code jdbc:anabranch:<location>[?name=value&...]}. No message repeats text that could
 * be part of a secret.
 *
 * @param withoutSecrets the URL with only those of its properties that are known to be harmless
 */
public record ConnectionUrl(Settings settings, String withoutSecrets, List<String> warnings) {
  public static final String PREFIX = "jdbc:anabranch:";

  private static final List<String> S3_OPTIONS =
      List.of(
          "s3.endpoint",
          "s3.path-style-access",
          "s3.anonymous",
          "s3.requester-pays",
          "s3.acl",
          "s3.sse.type",
          "client.region",
          "client.profile-name");
  private static final List<String> S3_SECRETS =
      List.of(
          "s3.access-key-id",
          "s3.secret-access-key",
          "s3.session-token",
          "s3.sse.key",
          "s3.sse.md5");
  private static final List<String> OWN =
      Arrays.stream(Property.values()).map(Property::key).toList();
  private static final List<String> KNOWN =
      Stream.of(OWN, S3_OPTIONS, S3_SECRETS).flatMap(List::stream).toList();

  /** Properties that are passed on to a client, which has its own names for them. */
  private static final Set<String> FAMILIES = Set.of("hadoop", "nessie", "hive", "rest");

  private static final Pattern USER_INFO = Pattern.compile("://[^/]*@|://[^/:]*:(?!\\d*/)[^@]*@");
  private static final Pattern STRAY_PROPERTY = Pattern.compile("[;&]([\\w.-]+)=");

  public static boolean accepts(String url) {
    return url.startsWith(PREFIX);
  }

  /** Where the URL and {@code properties} both have a name, the URL wins. */
  public static ConnectionUrl parse(String url, Map<String, String> properties) {
    if (!accepts(url)) {
      throw SqlState.CANNOT_CONNECT.error(
          "The URL must start with %s, as in %s./lake.", PREFIX, PREFIX);
    }
    String[] parts = url.substring(PREFIX.length()).split("\\?", 2);
    String location = checkLocation(parts[0]);
    List<String> pairs = parts.length == 1 ? List.of() : List.of(parts[1].split("&"));

    Map<String, String> values = new LinkedHashMap<>(properties);
    // Tools pass both of these whether or not the user filled them in.
    values.remove("password");
    values.remove(Property.USER.key(), "");
    List<String> harmless = new ArrayList<>();
    for (String pair : pairs.stream().filter(pair -> !pair.isEmpty()).toList()) {
      String[] nameAndValue = pair.split("=", 2);
      if (nameAndValue.length == 1) {
        throw SqlState.CANNOT_CONNECT.error(
            "Property number %d of the URL has no '='. Write name=value, and %%26 for an '&' in a value.",
            pairs.indexOf(pair) + 1);
      }
      String name = nameAndValue[0];
      String value = decode(name, nameAndValue[1]);
      values.put(name, value);
      if (isHarmless(name, value)) {
        harmless.add(pair);
      }
    }
    List<String> warnings = values.keySet().stream().flatMap(ConnectionUrl::checkName).toList();
    String query = harmless.isEmpty() ? "" : harmless.stream().collect(joining("&", "?", ""));
    return new ConnectionUrl(new Settings(location, values), PREFIX + location + query, warnings);
  }

  static boolean isHarmless(String name, String value) {
    if (OWN.contains(name) || CatalogSettings.isOwnProperty(name)) {
      return !name.endsWith(".uri") || !mayHoldCredentials(value);
    }
    return S3_OPTIONS.contains(name) && !mayHoldCredentials(value);
  }

  public static boolean mayHoldCredentials(String uri) {
    return hasUserInfo(uri) || uri.contains("?");
  }

  private static String checkLocation(String location) {
    if (location.isBlank()) {
      throw SqlState.CANNOT_CONNECT.error(
          "The URL names no warehouse. After %s give a folder, mem:, s3://bucket/prefix or hdfs://host:port/path.",
          PREFIX);
    }
    if (hasUserInfo(location)) {
      throw SqlState.CANNOT_CONNECT.error(
          "The URL's location holds credentials. Pass them as properties, such as s3.access-key-id and s3.secret-access-key.");
    }
    if (STRAY_PROPERTY
        .matcher(location)
        .results()
        .anyMatch(
            match ->
                KNOWN.contains(match.group(1)) || CatalogSettings.isOwnProperty(match.group(1)))) {
      throw SqlState.CANNOT_CONNECT.error(
          "The URL's properties must follow a '?', as in %s./lake?branch=dev&read_only=true.",
          PREFIX);
    }
    return location;
  }

  private static boolean hasUserInfo(String location) {
    return USER_INFO.matcher(location).find();
  }

  /**
   * Keeps a plus sign, which form decoding would make a space: offsets and secret keys have them.
   */
  private static String decode(String name, String value) {
    try {
      return URLDecoder.decode(value.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      // The cause would quote the value.
      throw SqlState.CANNOT_CONNECT.error(
          "The value of %s in the URL has a '%%' that starts no escape. Write %%25 for it.", name);
    }
  }

  public static boolean isProperty(String name) {
    return KNOWN.contains(name)
        || SourceSettings.isProperty(name)
        || RemoteSettings.isProperty(name)
        || CatalogSettings.isProperty(name)
        || FAMILIES.stream().anyMatch(family -> name.startsWith(family + "."));
  }

  /** The warnings about a name. */
  private static Stream<String> checkName(String name) {
    if (isProperty(name)) {
      return Stream.of();
    }
    return Stream.of(
        "The property '"
            + name
            + "' is unknown and was ignored."
            + Suggestions.didYouMean(
                name, name.startsWith("source.") ? SourceSettings.propertiesLike(name) : KNOWN));
  }
}
