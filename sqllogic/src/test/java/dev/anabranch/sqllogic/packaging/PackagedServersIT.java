package dev.anabranch.sqllogic.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console and the REST catalog, with their resources and JSON as packaging leaves them. */
class PackagedServersIT {
  private static String warehouse;
  private Process server;

  @BeforeAll
  static void createWarehouse(@TempDir Path folder) throws SQLException {
    warehouse = "jdbc:anabranch:" + folder;
    try (Connection connection = DriverManager.getConnection(warehouse);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE birds AS SELECT 'heron' AS name");
    }
  }

  @AfterEach
  void stop() throws InterruptedException {
    server.destroyForcibly().waitFor();
  }

  private String start(String command) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    server =
        new ProcessBuilder(java, "-jar", Jvm.JAR.toString(), command, warehouse, "--port", "0")
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    String announcement = server.inputReader().readLine();
    assertThat(announcement).contains("http://127.0.0.1:");
    return announcement.substring(announcement.lastIndexOf(' ') + 1);
  }

  private static String get(String url) throws IOException {
    URLConnection connection = URI.create(url).toURL().openConnection(Proxy.NO_PROXY);
    try (InputStream body = connection.getInputStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }

  @Test
  void theConsoleServesItsPageAndRows() throws IOException {
    String url = start("ui");
    assertThat(get(url + "/")).contains("main.js");
    assertThat(get(url + "/api/rows?ref=main&schema=public&name=birds")).contains("heron");
  }

  @Test
  void theRestCatalogServesATable() throws IOException {
    String url = start("serve");
    assertThat(get(url + "/v1/config")).contains("\"prefix\":\"bWFpbg\"");
    assertThat(get(url + "/v1/bWFpbg/namespaces/public/tables")).contains("\"name\":\"birds\"");
    assertThat(get(url + "/v1/bWFpbg/namespaces/public/tables/birds"))
        .contains("\"metadata-location\"");
  }
}
