package dev.anabranch.sqllogic.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.anabranch.jdbc.rest.RestServer;
import dev.anabranch.sqllogic.packaging.Jvm;
import java.io.IOException;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;

/**
 * Trino's server with its Iceberg connector, in a JVM of its own that ends with this one. All tests
 * share it. Its log is in {@code target/trino*}.
 */
final class Trino {
  static final Path EXAMPLE = Path.of("../examples/trino");
  static final String TOKEN = "open-sesame";

  private static final String CONFIGURATION =
      """
      node.environment=tests
      node.bind-ip=127.0.0.1
      node.internal-address=127.0.0.1
      http-server.http.port=%1$d
      http-server.log.enabled=false
      discovery.uri=http://127.0.0.1:%1$d
      catalog.management=dynamic
      catalog.store=memory
      web-ui.enabled=false
      query.max-memory-per-node=512MB
      """;

  private static Trino shared;

  private final ObjectMapper json = new ObjectMapper();
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Process process;
  private final URI statements;

  private Trino() throws IOException {
    String tools = System.getenv("ANABRANCH_TOOLS");
    if (tools == null || !Files.isDirectory(Path.of(tools, "trino", "jars"))) {
      throw new IllegalStateException(
          "Set ANABRANCH_TOOLS to a folder, and run .ci/install.d/trino.sh.");
    }
    Path jars = Path.of(tools, "trino", "jars");
    Path folder = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "trino");
    Jvm java =
        Jvm.find(25, folder)
            .orElseThrow(
                () ->
                    new IllegalStateException("Trino needs Java 25, installed beside this Java."));
    Files.createDirectory(folder.resolve("plugin"));
    int port;
    try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Files.writeString(folder.resolve("config.properties"), CONFIGURATION.formatted(port));
    Path log = folder.resolve("trino.log");
    process =
        new ProcessBuilder(
                java.home().resolve("bin/java").toString(),
                "-Xmx1500m",
                "-XX:TieredStopAtLevel=1",
                "-XX:ReservedCodeCacheSize=256m",
                "-Duser.timezone=UTC",
                "-Dconfig=config.properties",
                "-Daws.disableEc2Metadata=true",
                "--add-modules=jdk.incubator.vector",
                "--enable-native-access=ALL-UNNAMED",
                "--class-path=" + jars + "/*",
                Path.of("src/test/resources/interop/TrinoRunner.java").toAbsolutePath().toString())
            .directory(folder.toFile())
            .redirectError(log.toFile())
            .start();
    if (process.inputReader(UTF_8).lines().noneMatch("started"::equals)) {
      throw new IOException("Trino did not start: " + Files.readString(log));
    }
    statements = URI.create("http://127.0.0.1:" + port + "/v1/statement");
  }

  static synchronized Trino shared() throws IOException {
    if (shared == null) {
      shared = new Trino();
    }
    return shared;
  }

  /** Defines the example's catalog for a ref of this server, in place of any of that name. */
  void catalog(String name, RestServer server, String ref) throws IOException {
    catalog(name, server, ref, Map.of());
  }

  void catalog(String name, RestServer server, String ref, Map<String, String> more)
      throws IOException {
    String example =
        Files.readString(
            EXAMPLE.resolve(
                ref.equals("nightly") ? "catalog/nightly.properties" : "catalog/main.properties"));
    Properties rest = new Properties();
    rest.load(
        new StringReader(
            example
                .replace("http://127.0.0.1:8181", server.url())
                .replace("${ENV:ANABRANCH_TOKEN}", TOKEN)
                .replace("warehouse=main", "warehouse=" + ref)));
    rest.put("iceberg.expire-snapshots.min-retention", "0s");
    rest.put("iceberg.remove-orphan-files.min-retention", "0s");
    rest.putAll(more);
    Object connector = rest.remove("connector.name");
    lines("DROP CATALOG IF EXISTS " + name);
    lines(
        "CREATE CATALOG %s USING %s WITH (%s)"
            .formatted(
                name,
                connector,
                rest.entrySet().stream()
                    .map(one -> "\"%s\" = '%s'".formatted(one.getKey(), one.getValue()))
                    .collect(joining(", "))));
  }

  /**
   * Runs statements that each end with a semicolon at the end of a line, and returns the last one's
   * rows as {@link Spark#lines} does. A {@code USE} holds until the script's end. Trino's errors
   * are IllegalStateExceptions.
   */
  List<String> lines(String script) {
    Map<String, String> session =
        new HashMap<>(
            Map.of("X-Trino-User", "tests", "X-Trino-Client-Capabilities", "PARAMETRIC_DATETIME"));
    List<String> lines = List.of();
    try {
      for (String statement : script.split(";\\s*(\\n|$)", -1)) {
        lines = statement.isBlank() ? lines : query(statement, session);
      }
    } catch (IOException | InterruptedException e) {
      throw new AssertionError("Trino does not answer. Is it alive? " + process.isAlive(), e);
    }
    return lines;
  }

  private List<String> query(String sql, Map<String, String> session)
      throws IOException, InterruptedException {
    List<String> lines = new ArrayList<>();
    HttpRequest.Builder request =
        HttpRequest.newBuilder(statements).POST(HttpRequest.BodyPublishers.ofString(sql));
    while (true) {
      session.forEach(request::header);
      HttpResponse<String> response =
          http.send(request.build(), HttpResponse.BodyHandlers.ofString());
      for (String part : List.of("Catalog", "Schema")) {
        response
            .headers()
            .firstValue("X-Trino-Set-" + part)
            .ifPresent(value -> session.put("X-Trino-" + part, value));
      }
      JsonNode page = json.readTree(response.body());
      if (page.has("error")) {
        JsonNode failure = page.at("/error/failureInfo");
        StringBuilder causes = new StringBuilder();
        for (; !failure.isMissingNode(); failure = failure.path("cause")) {
          causes.append(failure.path("message").asText()).append('\n');
        }
        throw new IllegalStateException(causes + "in: " + sql);
      }
      for (JsonNode row : page.path("data")) {
        StringJoiner line = new StringJoiner("|");
        row.forEach(
            value ->
                line.add(
                    value.isNull()
                        ? "NULL"
                        : value.isValueNode() ? value.asText() : value.toString()));
        lines.add(line.toString());
      }
      if (!page.has("nextUri")) {
        return lines;
      }
      request = HttpRequest.newBuilder(URI.create(page.get("nextUri").asText()));
    }
  }
}
