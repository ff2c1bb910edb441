package dev.anabranch.storage.attached;

import dev.anabranch.storage.config.CatalogSettings;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.SqlState;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** The validated properties of one attached catalog. Its messages show no secret. */
public final class Attachment {
  private static final Pattern HTTP = Pattern.compile("(?i)https?://[^/@?#\\s]+(/[^?#\\s]*)?");
  private static final Pattern THRIFT =
      Pattern.compile("thrift://[\\w.\\[\\]:-]+:\\d{1,5}(,thrift://[\\w.\\[\\]:-]+:\\d{1,5})*");
  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "(?i).*(token|credential|secret|password|authorization|api.?key|sse\\.key)[\\w-]*");

  /** AWS answers a wrong signature with the headers that it saw. */
  private static final Pattern SESSION_TOKEN =
      Pattern.compile("(?i)(x-amz-security-token:)[^\\s\\\\]+");

  private static final int SHORTEST_SECRET = 4;

  private final CatalogSettings catalog;
  private final Settings settings;

  Attachment(CatalogSettings catalog, Settings settings) {
    this.catalog = catalog;
    this.settings = settings;
    if (type().equals("hive")) {
      checkUri(THRIFT, "thrift://host:9083, or several with commas between them");
    } else {
      checkUri(
          HTTP,
          "a URL such as https://host/api/catalog; credentials go in %s or %s"
              .formatted(property("token"), property("credential")));
    }
  }

  /** The error does not quote the value: a malformed URI often has a password in it. */
  private void checkUri(Pattern form, String expectation) {
    if (!form.matcher(uri()).matches()) {
      throw SqlState.CANNOT_CONNECT.error("%s takes %s.", property("uri"), expectation);
    }
  }

  public String name() {
    return catalog.name();
  }

  String type() {
    return catalog.type();
  }

  String property(String option) {
    return catalog.property(option);
  }

  public String uri() {
    return catalog.uri();
  }

  /** How long one request may take. */
  public Duration timeout() {
    return catalog.timeout();
  }

  public Settings settings() {
    return settings;
  }

  /** Its properties that are meant for the server's client, without their prefix. */
  public Map<String, String> clientProperties() {
    return catalog.clientProperties();
  }

  void requireWritable() {
    if (!catalog.writable()) {
      throw SqlState.READ_ONLY.error(
          "The catalog '%s' is read-only. Connect with %s=true to write to it.",
          name(), property("writable"));
    }
    if (!settings.text(Property.SANDBOX).isEmpty()) {
      throw SqlState.READ_ONLY.error(
          "A sandbox cannot write to the catalog '%s': it could not take the write back.", name());
    }
  }

  /** Masks the secrets that a server or its client may have echoed in the text. */
  String hideSecrets(String text) {
    String hidden = SESSION_TOKEN.matcher(text).replaceAll("$1***");
    Map<String, String> properties = new HashMap<>(settings.withPrefix("s3."));
    properties.putAll(clientProperties());
    for (Map.Entry<String, String> property : properties.entrySet()) {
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
    return "the catalog '" + name() + "' at " + uri();
  }
}
