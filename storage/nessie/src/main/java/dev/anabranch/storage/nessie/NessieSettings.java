package dev.anabranch.storage.nessie;

import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.error.Suggestions;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.projectnessie.client.api.NessieApiV2;
import org.projectnessie.client.http.HttpResponse;
import org.projectnessie.client.http.NessieHttpClientBuilderImpl;

/** The {@code nessie.*} properties, which have the names that Nessie's own client gives them. */
final class NessieSettings {
  static final String READ_TIMEOUT = "nessie.transport.read-timeout";

  private static final String ADDRESS = Property.NESSIE_URI.key();
  private static final String CONNECT_TIMEOUT = "nessie.transport.connect-timeout";
  private static final String TYPE = "nessie.authentication.type";
  private static final String TOKEN = "nessie.authentication.token";
  private static final String OAUTH2 = "nessie.authentication.oauth2.";
  private static final List<String> KNOWN =
      List.of(
          ADDRESS,
          READ_TIMEOUT,
          CONNECT_TIMEOUT,
          TYPE,
          TOKEN,
          "nessie.authentication.username",
          "nessie.authentication.password",
          "nessie.transport.disable-compression");
  private static final Pattern SECRET = Pattern.compile(".*(token|password|secret|extra-params)");

  private final Map<String, String> values;

  NessieSettings(Settings settings) {
    values = new HashMap<>(settings.withPrefix("nessie."));
    values.keySet().forEach(NessieSettings::checkName);
    checkAddress(address());
    for (String name : List.of(CONNECT_TIMEOUT, READ_TIMEOUT)) {
      values.putIfAbsent(name, name.equals(READ_TIMEOUT) ? "15000" : "5000");
      // Refuse 0, which the client takes as no time-out.
      if (!values.getOrDefault(name, "").matches("[1-9][0-9]{0,8}")) {
        throw SqlState.CANNOT_CONNECT.error("Give %s in milliseconds, from 1 up.", name);
      }
    }
    if (values.containsKey(TOKEN)) {
      values.putIfAbsent(TYPE, "BEARER");
      if (!values.get(TOKEN).matches("[!-~]+")) {
        throw SqlState.CANNOT_CONNECT.error(
            "%s is empty, or has a space, a line break or a character beyond ASCII.", TOKEN);
      }
    }
    if (!values.getOrDefault(TYPE, "NONE").matches("(?i)NONE|BEARER|BASIC|OAUTH2")) {
      throw SqlState.CANNOT_CONNECT.error("Give %s as NONE, BEARER, BASIC or OAUTH2.", TYPE);
    }
    if (values.getOrDefault(OAUTH2 + "grant-type", "").matches("(?i).*_code")) {
      throw SqlState.NOT_SUPPORTED.error(
          "That OAuth2 grant needs a person at a terminal. Use client_credentials, or %s.", TOKEN);
    }
  }

  /**
   * Refuses unknown properties. Ignoring {@code nessie.ref} would send writes to the wrong branch.
   */
  private static void checkName(String name) {
    if (name.startsWith("nessie.ref")) {
      throw SqlState.CANNOT_CONNECT.error("In place of %s, give the property branch.", name);
    }
    if (!KNOWN.contains(name) && !name.startsWith(OAUTH2)) {
      throw SqlState.CANNOT_CONNECT.error(
          "The property %s is unknown.%s", name, Suggestions.didYouMean(name, KNOWN));
    }
  }

  private static void checkAddress(String address) {
    if (!isPlainAddress(address)) {
      throw SqlState.CANNOT_CONNECT.error(
          "Give %s as in http://localhost:19120/api/v2, with no credentials and no '?'.", ADDRESS);
    }
  }

  private static boolean isPlainAddress(String address) {
    try {
      return new URI(address).getHost() != null && address.matches("https?://[^@?#]+");
    } catch (URISyntaxException e) {
      return false;
    }
  }

  /** Safe to print: an address with credentials is refused. */
  String address() {
    return values.getOrDefault(ADDRESS, "");
  }

  /** Names the servers that a failed request may have gone to, for its error message. */
  String parties() {
    boolean oauth2 = "OAUTH2".equalsIgnoreCase(values.get(TYPE));
    return "the Nessie server at " + address() + (oauth2 ? ", or its OAuth2 server," : "");
  }

  /** Uses {@code URLConnection}, because Java's newer HTTP client leaves a thread behind. */
  NessieApiV2 newClient() {
    Duration limit = Duration.ofMillis(Long.parseLong(values.getOrDefault(READ_TIMEOUT, "")));
    return new NessieHttpClientBuilderImpl()
        .fromConfig(values::get)
        .withClientName("URLConnection")
        .withApiCompatibilityCheck(false)
        .withResponseFactory(
            (response, json) -> new HttpResponse(new TimelyResponse(response, limit), json))
        .build(NessieApiV2.class);
  }

  /** For text from the server or the client library, either of which may repeat a secret. */
  String withoutSecrets(String text) {
    return values.entrySet().stream()
        .filter(entry -> SECRET.matcher(entry.getKey()).matches() && !entry.getValue().isEmpty())
        .map(Map.Entry::getValue)
        .sorted(Comparator.comparing(String::length).reversed())
        .reduce(text, (rest, secret) -> rest.replace(secret, "***"))
        .replaceAll("(Bearer|Basic) [\\w.~+/=-]{8,}", "$1 ***");
  }
}
