package dev.anabranch.storage.nessie;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Stands where a Nessie server would, on a loopback port, and answers as a test tells it to. */
public final class Gateway implements AutoCloseable {
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final HttpServer http;
  private volatile Handler handler;

  /** Answers one request. */
  public interface Handler {
    Answer handle(Request request) throws Exception;
  }

  /** A status and its JSON. */
  public record Answer(int status, String body) {
    /** The connection is closed without a word. */
    public static final Answer NONE = new Answer(0, "");
  }

  /** A request whose body has been read. */
  public record Request(HttpExchange exchange, byte[] body) {
    /** Such as {@code GET /api/v2/config}. */
    public String line() {
      return exchange.getRequestMethod() + " " + exchange.getRequestURI();
    }

    public String authorization() {
      return String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"));
    }

    public Answer forwardTo(Nessie nessie) throws IOException {
      URI target = URI.create(nessie.uri()).resolve(exchange.getRequestURI());
      HttpURLConnection call = (HttpURLConnection) target.toURL().openConnection();
      call.setRequestMethod(exchange.getRequestMethod());
      for (String name : List.of("Accept", "Content-Type", "Content-Encoding")) {
        exchange
            .getRequestHeaders()
            .getOrDefault(name, List.of())
            .forEach(value -> call.addRequestProperty(name, value));
      }
      if (body.length > 0) {
        call.setDoOutput(true);
        call.getOutputStream().write(body);
      }
      int status = call.getResponseCode();
      try (InputStream in = status < 400 ? call.getInputStream() : call.getErrorStream()) {
        return new Answer(status, in == null ? "" : new String(in.readAllBytes(), UTF_8));
      }
    }
  }

  public Gateway(Handler handler) throws IOException {
    this.handler = handler;
    http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    http.setExecutor(threads);
    http.createContext("/", this::serve);
    http.start();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      Request request = new Request(exchange, exchange.getRequestBody().readAllBytes());
      requests.add(request.line());
      Answer answer = handler.handle(request);
      if (answer != Answer.NONE) {
        byte[] body = answer.body().getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        // On a kept connection, each answer of this server waits for a delayed acknowledgement.
        exchange.getResponseHeaders().set("Connection", "close");
        exchange.sendResponseHeaders(answer.status(), body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
      }
    } catch (Exception e) {
      throw new IOException(e);
    }
  }

  public void answer(Handler next) {
    handler = next;
  }

  /** The lines of the requests since the last call. */
  public List<String> takeRequests() {
    List<String> taken = List.copyOf(requests);
    requests.clear();
    return taken;
  }

  public String uri() {
    return "http://127.0.0.1:" + http.getAddress().getPort() + "/api/v2";
  }

  @Override
  public void close() {
    threads.shutdownNow();
    http.stop(0);
  }
}
