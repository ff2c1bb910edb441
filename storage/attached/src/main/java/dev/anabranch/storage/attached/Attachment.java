package dev.anabranch.storage.attached;

import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The connection properties of one attached catalog. It has no {@code toString} for them. */
public final class Attachment {
  private static final Pattern HTTP = Pattern.compile("(?i)https?://[^/@?#\\s]+(/[^?#\\s]*)?");
  private static final Pattern THRIFT =
      Pattern.compile("thrift://[\\w.\\[\\]:-]+:\\d{1,5}(,thrift://[\\w.\\[\\]:-]+:\\d{1,5})*");
  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i).*(token|credential|secret|password|authorization|api.?key)[\\w-]*");
  private static final int SHORTEST_SECRET = 4;

  private final String name;
  private final Settings settings;
  private final String uri;
  private final boolean writable;
  private final Duration timeout;

  private Attachment(
      String name, Settings settings, Property uri, Property writable, Property timeout) {
    this.name = name;
    this.settings = settings;
    this.uri = settings.text(uri);
    this.writable = settings.flag(writable);
    this.timeout = Duration.ofSeconds(settings.count(timeout));
  }

  /** Those that the settings ask for. */
  static List<Attachment> in(Settings settings) {
    Attachment hive =
        new Attachment(
            "hive", settings, Property.HIVE_URI, Property.HIVE_WRITABLE, Property.HIVE_TIMEOUT);
    Attachment rest =
        new Attachment(
            "rest", settings, Property.REST_URI, Property.REST_WRITABLE, Property.REST_TIMEOUT);
    hive.check(THRIFT, "thrift://host:9083, or several with commas between them");
    rest.check(
        HTTP,
        "a URL such as https://host/api/catalog; credentials go in rest.token or rest.credential");
    return Stream.of(hive, rest).filter(one -> !one.uri.isEmpty()).toList();
  }

  /** The value is not repeated: a malformed one often has a password in it. */
  private void check(Pattern form, String expectation) {
    if (uri.isEmpty()) {
      return;
    }
    if (!form.matcher(uri).matches()) {
      throw SqlState.CANNOT_CONNECT.error("%s.uri takes %s.", name, expectation);
    }
    if (Names.same(settings.text(Property.CATALOG), name)) {
      throw SqlState.CANNOT_CONNECT.error(
          "%s.uri attaches the catalog '%s', so the property catalog must give the warehouse another name.",
          name, name);
    }
  }

  public String name() {
    return name;
  }

  public String uri() {
    return uri;
  }

  /** How long one request may take. */
  public Duration timeout() {
    return timeout;
  }

  public Settings settings() {
    return settings;
  }

  /** Its properties that are meant for the server's client, under their whole names. */
  public Map<String, String> clientProperties() {
    Map<String, String> properties = new HashMap<>(settings.withPrefix(name + "."));
    Arrays.stream(Property.values()).map(Property::key).forEach(properties::remove);
    return properties;
  }

  void requireWritable() {
    if (!writable) {
      throw SqlState.READ_ONLY.error(
          "The catalog '%s' is read-only. Connect with %s.writable=true to write to it.",
          name, name);
    }
    if (!settings.text(Property.SANDBOX).isEmpty()) {
      throw SqlState.READ_ONLY.error(
          "A sandbox cannot write to the catalog '%s': it could not take the write back.", name);
    }
  }

  /** The text less the secrets that a server or its client may have echoed. */
  String hideSecrets(String text) {
    String hidden = text;
    for (Map.Entry<String, String> property : clientProperties().entrySet()) {
      if (SECRET_NAME.matcher(property.getKey()).matches()) {
        for (String part : property.getValue().split("[:\\s]")) {
          hidden = part.length() < SHORTEST_SECRET ? hidden : hidden.replace(part, "***");
        }
      }
    }
    return hidden;
  }

  @Override
  public String toString() {
    return "the catalog '" + name + "' at " + uri;
  }
}
