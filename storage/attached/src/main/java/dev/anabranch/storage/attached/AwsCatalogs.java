package dev.anabranch.storage.attached;

import dev.anabranch.storage.config.Settings;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.rest.auth.AuthProperties;

/** What the REST endpoints of Glue and S3 Tables, and others behind SigV4, need of the client. */
final class AwsCatalogs {
  /** It lives with the AWS SDK. Iceberg's own signs as whoever comes next in the SDK's chain. */
  private static final String SIGNER = "dev.anabranch.storage.s3.SigV4AuthManager";

  private static final String ENABLED = "rest.sigv4-enabled";
  private static final String SERVICE = "rest.signing-name";
  private static final String REGION = "rest.signing-region";
  private static final List<String> KEYS =
      List.of("access-key-id", "secret-access-key", "session-token");
  private static final Pattern ENDPOINT =
      Pattern.compile(
          "https://(glue|s3tables)(?:-fips)?\\.([a-z0-9-]+)\\.(?:amazonaws\\.com(?:\\.cn)?|api\\.aws)(?:[:/].*)?");

  private AwsCatalogs() {}

  /** Makes Iceberg's client sign its requests, if its properties or its address ask for that. */
  static void configureSigning(Map<String, String> client, Settings connection) {
    Matcher endpoint = ENDPOINT.matcher(client.getOrDefault(CatalogProperties.URI, ""));
    String enabled = client.remove(ENABLED);
    String type = client.get(AuthProperties.AUTH_TYPE);
    boolean onAws = endpoint.matches();
    if (!Boolean.parseBoolean(enabled)
        && !AuthProperties.AUTH_TYPE_SIGV4.equalsIgnoreCase(type)
        && !(onAws && enabled == null && type == null)) {
      return;
    }
    client.put(AuthProperties.AUTH_TYPE, SIGNER);
    if (onAws) {
      client.putIfAbsent(SERVICE, endpoint.group(1));
      client.putIfAbsent(REGION, endpoint.group(2));
    }
    Map<String, String> own = connection.withPrefix("");
    copy(own, "client.region", client, REGION);
    boolean hasIdentity =
        client.containsKey("rest.access-key-id") || client.containsKey("rest.client.profile-name");
    copy(own, "client.profile-name", client, "rest.client.profile-name");
    // The keys of another store than AWS mean nothing to it.
    if (!hasIdentity && !own.containsKey("s3.endpoint")) {
      KEYS.forEach(key -> copy(own, "s3." + key, client, "rest." + key));
    }
  }

  private static void copy(
      Map<String, String> from, String name, Map<String, String> to, String newName) {
    String value = from.get(name);
    if (value != null) {
      to.putIfAbsent(newName, value);
    }
  }

  /** These have one level of namespaces, keep names in lower case, and cannot stage a creation. */
  static boolean isGlueOrS3Tables(Map<String, String> client) {
    return Set.of("glue", "s3tables").contains(client.getOrDefault(SERVICE, ""));
  }
}
