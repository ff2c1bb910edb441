package dev.anabranch.storage.cdc;

import dev.anabranch.storage.config.SourceSettings;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.feed.BinlogReader;
import io.debezium.connector.mysql.MySqlConnector;
import java.net.URL;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Debezium's configuration for reading one range of a source's binary log. */
final class ConnectorSettings {
  private static final Pattern URL =
      Pattern.compile(
          "jdbc:mysql://(?<host>[\\w.-]+|\\[[\\p{XDigit}:]+])(:(?<port>\\d+))?(/[^?]*)?(\\?(?<query>.*))?");

  /** Debezium's own names for some properties of MySQL's driver. */
  private static final Map<String, String> RENAMED =
      Map.of(
          "user", "database.user",
          "password", "database.password",
          "sslMode", "database.ssl.mode",
          "trustCertificateKeyStoreUrl", "database.ssl.truststore",
          "trustCertificateKeyStorePassword", "database.ssl.truststore.password",
          "clientCertificateKeyStoreUrl", "database.ssl.keystore",
          "clientCertificateKeyStorePassword", "database.ssl.keystore.password");

  private static final Map<String, String> FIXED =
      Map.ofEntries(
          Map.entry("connector.class", MySqlConnector.class.getName()),
          Map.entry("snapshot.mode", "no_data"),
          Map.entry("gtid.ignore.on.recovery", "true"),
          Map.entry("driver.connectionTimeZone", "UTC"),
          // Heartbeats, the server's and then Debezium's, tell how far the log has been read.
          Map.entry("connect.keep.alive", "false"),
          Map.entry("connect.keep.alive.interval.ms", "50"),
          Map.entry("heartbeat.interval.ms", "10"),
          Map.entry("poll.interval.ms", "10"),
          Map.entry("max.queue.size.in.bytes", "" + (32 << 20)),
          Map.entry("errors.max.retries", "0"),
          Map.entry("event.converting.failure.handling.mode", "fail"),
          Map.entry("skipped.operations", "none"),
          Map.entry("tombstones.on.delete", "false"),
          Map.entry("extended.headers.enabled", "false"),
          Map.entry("bigint.unsigned.handling.mode", "precise"),
          Map.entry("enable.time.adjuster", "false"),
          Map.entry("converters", "values"),
          Map.entry("values.type", BinlogValues.class.getName()),
          Map.entry("schema.history.internal", GivenDefinitions.class.getName()),
          Map.entry("schema.history.internal.skip.unparseable.ddl", "true"));

  private ConnectorSettings() {}

  static Map<String, String> of(SourceSettings source, BinlogReader.Range range) {
    Matcher url = URL.matcher(source.url());
    if (!url.matches()) {
      throw SqlState.NOT_SUPPORTED.error(
          "CDC reads one server's log. Write source.%s.url as jdbc:mysql://host:port/database.",
          source);
    }
    Map<String, String> settings = new HashMap<>();
    driverProperties(source, url.group("query"))
        .forEach(
            (name, value) ->
                settings.put(
                    RENAMED.getOrDefault(name, "driver." + name),
                    name.endsWith("KeyStoreUrl") ? value.replaceFirst("^file:", "") : value));
    settings.putAll(FIXED);
    settings.putAll(GivenDefinitions.settingsFor(range));
    settings.put("database.hostname", url.group("host"));
    settings.put("database.port", Objects.requireNonNullElse(url.group("port"), "3306"));
    // MySQL disconnects a replica when another connects with the same server id.
    long id = ThreadLocalRandom.current().nextLong(1L << 30, 1L << 31);
    settings.put("database.server.id", Long.toString(id));
    settings.put("topic.prefix", "anabranch" + id);
    settings.put(
        "table.include.list",
        String.join(
            ",",
            range.definitions().keySet().stream()
                .map(table -> literal(range.database() + "." + table))
                .toList()));
    return settings;
  }

  private static Map<String, String> driverProperties(
      SourceSettings source, @Nullable String query) {
    Map<String, String> properties = new HashMap<>();
    for (String pair : Objects.requireNonNullElse(query, "").split("&")) {
      String[] parts = pair.split("=", 2);
      if (parts.length == 2) {
        properties.put(parts[0], URLDecoder.decode(parts[1], StandardCharsets.UTF_8));
      }
    }
    properties.putAll(source.clientProperties());
    // Translate the JDBC driver's legacy TLS properties, which the binlog client ignores.
    if (Boolean.parseBoolean(properties.get("verifyServerCertificate"))) {
      properties.putIfAbsent("sslMode", "VERIFY_CA");
    } else if (Boolean.parseBoolean(properties.get("requireSSL"))) {
      properties.putIfAbsent("sslMode", "REQUIRED");
    }
    return properties;
  }

  /** A regular expression for exactly this name, fully escaped: a comma would split the list. */
  private static String literal(String name) {
    return String.join("", name.chars().mapToObj(c -> "\\u%04x".formatted(c)).toList());
  }
}
