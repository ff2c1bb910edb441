package dev.anabranch.storage.catalog;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.anabranch.storage.config.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.TestTables;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Iceberg's suite once more, through Iceberg's REST client. */
@Tag("servers")
class RestApiTest extends VersionedCatalogTests<RESTCatalog> {
  private RestApi api;
  private HttpServer server;
  private RESTCatalog client;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    api = new RestApi(new Settings(folder.toString(), Map.of()), true);
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
    client = initCatalog("lake", Map.of());
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String method = exchange.getRequestMethod();
      String[] query = String.valueOf(exchange.getRequestURI().getQuery()).split("[=&]", -1);
      RestApi.Answer answer =
          api.answer(
              method,
              exchange.getRequestURI().getRawPath(),
              query.length >= 2 ? Map.of(query[0], query[1]) : Map.of(),
              exchange.getRequestBody().readAllBytes());
      byte[] body = method.equals("HEAD") ? new byte[0] : answer.body();
      exchange.getResponseHeaders().set("Connection", "close");
      exchange.sendResponseHeaders(answer.status(), body.length == 0 ? -1 : body.length);
      if (body.length > 0) {
        exchange.getResponseBody().write(body);
      }
    }
  }

  @AfterEach
  void stop() throws IOException {
    client.close();
    server.stop(0);
    api.close();
  }

  @Override
  protected RESTCatalog catalog() {
    return client;
  }

  @Override
  protected RESTCatalog initCatalog(String name, Map<String, String> more) {
    Map<String, String> properties = withSuiteDefaults(more);
    properties.put("uri", "http://127.0.0.1:" + server.getAddress().getPort());
    properties.put("io-impl", LocalIo.class.getName());
    RESTCatalog opened = new RESTCatalog();
    opened.initialize(name, properties);
    return opened;
  }

  /** A client has its own way to the files. */
  @SuppressWarnings("serial")
  public static final class LocalIo extends TestTables.LocalFileIO {}

  @Override
  protected boolean supportsServerSideRetry() {
    return true;
  }

  /** The server opens no file that a client names. */
  @Override
  @Test
  public void testRegisterTable() {
    assertThatThrownBy(() -> client.registerTable(TABLE, "/elsewhere/v1.metadata.json"))
        .isInstanceOf(UnsupportedOperationException.class);
  }

  @Override
  @Test
  public void testRegisterExistingTable() {
    client.createNamespace(NS);
    client.createTable(TABLE, SCHEMA);
    testRegisterTable();
  }
}
