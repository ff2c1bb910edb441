package dev.anabranch.storage.catalog;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.anabranch.storage.config.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.iceberg.TestTables;
import org.apache.iceberg.rest.RESTCatalog;

/** A writable {@link RestApi} on loopback, for Iceberg's REST client. */
final class ServedApi implements AutoCloseable {
  /** A client has its own way to the files. */
  @SuppressWarnings("serial")
  public static final class LocalIo extends TestTables.LocalFileIO {}

  private final RestApi api;
  private final HttpServer server;
  private final UnaryOperator<byte[]> editBody;

  ServedApi(Path folder, UnaryOperator<byte[]> editBody) throws IOException {
    this.editBody = editBody;
    api = new RestApi(new Settings(folder.toString(), Map.of()), true);
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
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
      body = body.length == 0 ? body : editBody.apply(body);
      exchange.getResponseHeaders().set("Connection", "close");
      exchange.sendResponseHeaders(answer.status(), body.length == 0 ? -1 : body.length);
      if (body.length > 0) {
        exchange.getResponseBody().write(body);
      }
    }
  }

  RESTCatalog client(String name, Map<String, String> more) {
    Map<String, String> properties = new HashMap<>(more);
    properties.put("uri", "http://127.0.0.1:" + server.getAddress().getPort());
    properties.put("io-impl", LocalIo.class.getName());
    RESTCatalog opened = new RESTCatalog();
    opened.initialize(name, properties);
    return opened;
  }

  @Override
  public void close() {
    server.stop(0);
    api.close();
  }
}
