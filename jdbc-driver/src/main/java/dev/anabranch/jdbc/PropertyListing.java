package dev.anabranch.jdbc;

import dev.anabranch.storage.config.Property;
import java.sql.DriverPropertyInfo;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The connection properties, as a SQL client's dialog lists them. It never shows a secret. */
final class PropertyListing {
  private enum Kind {
    TEXT,
    FLAG,
    /** A secret, or the pattern of a family of names whose values may be secrets. */
    HIDDEN
  }

  private record Entry(String name, Kind kind, String defaultValue, String description) {
    Entry(String name, Kind kind, String description) {
      this(name, kind, "", description);
    }
  }

  /** Those that are passed on to the client of a store, a catalog or a source. */
  private static final List<Entry> PASSED_ON =
      List.of(
          new Entry("client.region", Kind.TEXT, "The S3 bucket's region"),
          new Entry("client.profile-name", Kind.TEXT, "The AWS profile to sign in with"),
          new Entry("s3.endpoint", Kind.TEXT, "The URL of an S3 store other than AWS"),
          new Entry(
              "s3.path-style-access",
              Kind.FLAG,
              "Whether the bucket goes in the path of a request"),
          new Entry("s3.access-key-id", Kind.HIDDEN, "The id of an S3 access key"),
          new Entry("s3.secret-access-key", Kind.HIDDEN, "The secret of that key"),
          new Entry("s3.session-token", Kind.HIDDEN, "The token of temporary S3 credentials"),
          new Entry("s3.anonymous", Kind.FLAG, "Whether S3 requests go unsigned"),
          new Entry(
              "s3.requester-pays",
              Kind.FLAG,
              "Whether you accept the charges of a requester-pays bucket"),
          new Entry("s3.acl", Kind.TEXT, "The canned ACL of new S3 objects"),
          new Entry("s3.sse.type", Kind.TEXT, "S3's encryption: none, s3, kms, dsse-kms or custom"),
          new Entry("s3.sse.key", Kind.HIDDEN, "The KMS key, or your own key in Base64"),
          new Entry("nessie.authentication.type", Kind.TEXT, "NONE, BEARER, BASIC or OAUTH2"),
          new Entry("nessie.authentication.token", Kind.HIDDEN, "A bearer token for Nessie"),
          new Entry("nessie.authentication.username", Kind.HIDDEN, "The user for BASIC"),
          new Entry("nessie.authentication.password", Kind.HIDDEN, "The password for BASIC"),
          new Entry("rest.token", Kind.HIDDEN, "A bearer token for the REST catalog"),
          new Entry("rest.credential", Kind.HIDDEN, "id:secret, exchanged for a token by OAuth 2"),
          new Entry(
              "hadoop.<name>",
              Kind.HIDDEN,
              "Add a property of this form to set <name> in Hadoop's configuration"),
          new Entry(
              "nessie.<name>", Kind.HIDDEN, "Add a property of this form for Nessie's client"),
          new Entry("hive.<name>", Kind.HIDDEN, "Add a property of this form for Hive's client"),
          new Entry(
              "rest.<name>", Kind.HIDDEN, "Add a property of this form for Iceberg's REST client"),
          new Entry(
              "catalog.<name>.<property>",
              Kind.HIDDEN,
              "Add type (rest or hive) and uri in this form to attach a catalog"),
          new Entry(
              "source.<name>.<property>",
              Kind.HIDDEN,
              "Add url, user and password in this form to define a source"));

  private PropertyListing() {}

  static DriverPropertyInfo[] of(Map<String, String> given) {
    Stream<Entry> own =
        Arrays.stream(Property.values())
            .filter(property -> !property.key().startsWith("debug."))
            .map(
                property ->
                    new Entry(
                        property.key(),
                        property.isFlag() ? Kind.FLAG : Kind.TEXT,
                        property.defaultValue(),
                        property.description()));
    return Stream.concat(own, PASSED_ON.stream())
        .map(entry -> describe(entry, given.getOrDefault(entry.name(), entry.defaultValue())))
        .toArray(DriverPropertyInfo[]::new);
  }

  private static DriverPropertyInfo describe(Entry entry, String value) {
    boolean hidden = entry.kind() == Kind.HIDDEN || mayHoldCredentials(entry.name(), value);
    DriverPropertyInfo info =
        new DriverPropertyInfo(entry.name(), hidden || value.isEmpty() ? null : value);
    info.description = entry.description();
    if (entry.kind() == Kind.FLAG) {
      info.choices = new String[] {"true", "false"};
    }
    return info;
  }

  private static boolean mayHoldCredentials(String name, String value) {
    return (name.endsWith(".uri") || name.endsWith(".endpoint"))
        && (value.contains("@") || value.contains("?"));
  }
}
