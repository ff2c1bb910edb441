package dev.anabranch.sqllogic.interop;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Spark with Iceberg's runtime, in a JVM of its own that ends with this one. All tests share it, so
 * each gives its catalogs names of their own. Its log is in {@code target/spark*}.
 */
public final class Spark {
  private static final List<String> OPENED_PACKAGES =
      List.of(
          "java.lang",
          "java.lang.invoke",
          "java.io",
          "java.net",
          "java.nio",
          "java.util",
          "java.util.concurrent",
          "java.util.concurrent.atomic",
          "sun.nio.ch",
          "sun.nio.cs",
          "sun.util.calendar");
  private static final List<String> SETTINGS =
      List.of(
          "spark.master=local[2]",
          "spark.app.name=tests",
          "spark.ui.enabled=false",
          "spark.driver.host=127.0.0.1",
          "spark.driver.bindAddress=127.0.0.1",
          "spark.sql.shuffle.partitions=2",
          "spark.sql.session.timeZone=UTC",
          "spark.sql.adaptive.enabled=false",
          "spark.sql.codegen.wholeStage=false",
          "spark.sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions");

  private static Spark shared;

  private final ObjectMapper json = new ObjectMapper();
  private final Set<String> catalogs = new HashSet<>();
  private final Path log;
  private final Writer statements;
  private final BufferedReader answers;

  private Spark() throws IOException {
    Path folder = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "spark");
    log = folder.resolve("spark.log");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of("-Xmx1g", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", classPath()));
    OPENED_PACKAGES.forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    SETTINGS.forEach(setting -> command.add("-D" + setting));
    command.add(Path.of("src/test/resources/interop/SparkRunner.java").toAbsolutePath().toString());
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectError(log.toFile());
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    Process process = builder.start();
    statements = process.outputWriter(UTF_8);
    answers = process.inputReader(UTF_8);
  }

  private static String classPath() {
    String tools = System.getenv("ANABRANCH_TOOLS");
    if (tools == null || !Files.isDirectory(Path.of(tools, "spark", "jars"))) {
      throw new IllegalStateException(
          "Set ANABRANCH_TOOLS to a folder, and run .ci/install.d/spark.sh.");
    }
    String ours =
        System.getProperty("anabranch.spark.jar", "../jdbc-driver/target/anabranch-spark.jar");
    return Path.of(tools, "spark", "jars")
        + "/*"
        + File.pathSeparator
        + Path.of(ours).toAbsolutePath();
  }

  public static synchronized Spark shared() {
    try {
      if (shared == null) {
        shared = new Spark();
      }
      return shared;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Defines an Iceberg catalog with these options, such as {@code type} and {@code warehouse}. */
  public void catalog(String name, Map<String, String> options) {
    if (!catalogs.add(name)) {
      throw new IllegalArgumentException("Spark keeps the first catalog of a name: " + name);
    }
    String prefix = "spark.sql.catalog." + name;
    set(prefix, "org.apache.iceberg.spark.SparkCatalog");
    set(prefix + ".cache-enabled", "false");
    options.forEach((key, value) -> set(prefix + "." + key, value));
  }

  public void set(String setting, String value) {
    query("SET `%s`=`%s`".formatted(setting, value));
  }

  /** Runs statements that each end with a semicolon at the end of a line. */
  public void run(String script) {
    for (String statement : script.split(";\\s*(\\n|$)", -1)) {
      if (!statement.isBlank()) {
        query(statement);
      }
    }
  }

  /** Each row as its values joined by {@code |}, with {@code NULL} for a null. */
  public List<String> lines(String sql) {
    return query(sql).stream()
        .map(row -> row.stream().map(v -> v == null ? "NULL" : v).collect(Collectors.joining("|")))
        .toList();
  }

  /** The rows, with each value cast to a string by Spark. Its errors are IllegalStateExceptions. */
  public synchronized List<List<String>> query(String sql) {
    try {
      statements.write(json.writeValueAsString(sql) + "\n");
      statements.flush();
      String line = answers.readLine();
      if (line == null) {
        throw new IOException("Spark has ended: " + Files.readString(log));
      }
      JsonNode answer = json.readTree(line);
      if (answer.has("error")) {
        throw new IllegalStateException(answer.get("error").asText() + "in: " + sql);
      }
      return json.readerForListOf(List.class).readValue(answer.get("rows"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
