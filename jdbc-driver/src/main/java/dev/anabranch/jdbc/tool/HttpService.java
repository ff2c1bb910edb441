package dev.anabranch.jdbc.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;

/** The JDK's HTTP server around one handler. */
public final class HttpService implements AutoCloseable {
  private static final Pattern LOOPBACK_HOST =
      Pattern.compile(
          "(localhost|127(\\.[0-9]{1,3}){3}|\\[(::|(0:){7})1])(:[0-9]+)?",
          Pattern.CASE_INSENSITIVE);

  /** An answer. An empty body is sent as none. */
  public record Reply(int status, String contentType, byte[] body) {}

  /** Answers a request. It may also set headers of the response. */
  public interface Handler {
    Reply handle(HttpExchange request) throws IOException;
  }

  private final HttpServer server;
  // A thread for each request, so that a client that stalls holds up no other.
  private final ExecutorService threads = Executors.newCachedThreadPool();

  public HttpService(InetSocketAddress address, Handler handler) throws IOException {
    try {
      server = HttpServer.create(address, 0);
    } catch (BindException e) {
      throw new IOException(
          "Cannot listen on %s, port %d: %s. Choose another with --port."
              .formatted(address.getHostString(), address.getPort(), e.getMessage()),
          e);
    }
    server.setExecutor(threads);
    server.createContext("/", exchange -> answer(exchange, handler));
    server.start();
  }

  private static void answer(HttpExchange exchange, Handler handler) throws IOException {
    try (exchange) {
      Reply reply = handler.handle(exchange);
      exchange.getResponseHeaders().set("Content-Type", reply.contentType());
      exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
      exchange.getResponseHeaders().set("Cache-Control", "no-store");
      // On a keep-alive connection, this server's separate writes of headers and body stall on
      // TCP's delayed acknowledgement.
      exchange.getResponseHeaders().set("Connection", "close");
      boolean empty = reply.body().length == 0 || exchange.getRequestMethod().equals("HEAD");
      exchange.sendResponseHeaders(reply.status(), empty ? -1 : reply.body().length);
      if (!empty) {
        exchange.getResponseBody().write(reply.body());
      }
    }
  }

  /**
   * Guards against DNS rebinding: a site can point its name at 127.0.0.1, but the Host header still
   * carries that name.
   */
  public static boolean isAddressedToLoopback(HttpExchange request) {
    String host = request.getRequestHeaders().getFirst("Host");
    return host != null && LOOPBACK_HOST.matcher(host).matches();
  }

  public static Map<String, String> parametersOf(HttpExchange request) {
    Map<String, String> parameters = new HashMap<>();
    String query = request.getRequestURI().getRawQuery();
    for (String pair : query == null ? new String[0] : query.split("&")) {
      String[] parts = pair.split("=", 2);
      parameters.put(
          URLDecoder.decode(parts[0], UTF_8),
          parts.length == 1 ? "" : URLDecoder.decode(parts[1], UTF_8));
    }
    return parameters;
  }

  public String url() {
    String host = server.getAddress().getAddress().getHostAddress();
    return "http://%s:%s"
        .formatted(host.contains(":") ? "[" + host + "]" : host, server.getAddress().getPort());
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdown();
  }
}
