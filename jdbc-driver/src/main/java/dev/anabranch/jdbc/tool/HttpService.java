package dev.anabranch.jdbc.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** The JDK's HTTP server around one handler, with bounds on what clients can take of it. */
public final class HttpService implements AutoCloseable {
  private static final int CONNECTIONS = 1000;
  private static final int IDLE_SECONDS = 30;

  /**
   * The JDK's server takes these only as system properties, so the program sets them as it starts.
   * Without {@code nodelay}, a body waits 40 ms for the delayed acknowledgement of its headers.
   */
  public static final Map<String, String> JVM_PROPERTIES =
      Map.of(
          "sun.net.httpserver.nodelay", "true",
          "sun.net.httpserver.idleInterval", "" + IDLE_SECONDS,
          "sun.net.httpserver.maxIdleConnections", "" + CONNECTIONS,
          "jdk.httpserver.maxConnections", "" + CONNECTIONS);

  private static final Pattern LOOPBACK_HOST =
      Pattern.compile(
          "(localhost|127(\\.[0-9]{1,3}){3}|\\[(::|(0:){7})1])(:[0-9]+)?",
          Pattern.CASE_INSENSITIVE);

  /** An answer. An empty body is sent as none. */
  public record Reply(int status, String contentType, byte[] body) {}

  /** Answers a request. It may also set headers of the response. */
  public interface Handler {
    Reply handle(HttpExchange request, Body body) throws IOException;
  }

  /** A request's body, which stays unread until the handler has accepted its headers. */
  public interface Body {
    /** Empty if it has more than {@code limit} bytes. */
    Optional<byte[]> read(int limit) throws IOException;
  }

  /**
   * Requests wait in the queue while every thread is busy. Past that, their connections are closed.
   *
   * @param patience how long a client may take to send its headers, to send its body, and to take
   *     the answer
   */
  record Limits(int threads, int queue, Duration patience) {}

  private final HttpServer server;
  private final ThreadPoolExecutor threads;
  private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1);
  private final Map<Thread, ClientDeadline> deadlines = new ConcurrentHashMap<>();

  public HttpService(InetSocketAddress address, Handler handler) throws IOException {
    this(address, handler, new Limits(32, CONNECTIONS, Duration.ofSeconds(30)));
  }

  HttpService(InetSocketAddress address, Handler handler, Limits limits) throws IOException {
    try {
      server = HttpServer.create(address, limits.queue());
    } catch (BindException e) {
      throw new IOException(
          "Cannot listen on %s, port %d: %s. Choose another with --port."
              .formatted(address.getHostString(), address.getPort(), e.getMessage()),
          e);
    }
    threads =
        new ThreadPoolExecutor(
            limits.threads(),
            limits.threads(),
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(limits.queue()));
    threads.allowCoreThreadTimeOut(true);
    timer.setRemoveOnCancelPolicy(true);
    server.setExecutor(exchange -> threads.execute(() -> run(exchange, limits.patience())));
    server.createContext("/", exchange -> answer(exchange, handler));
    server.start();
  }

  /** The JDK's task reads the request's headers, and then calls {@link #answer}. */
  private void run(Runnable exchange, Duration patience) {
    if (timer.isShutdown()) {
      return;
    }
    ClientDeadline deadline = new ClientDeadline(timer, patience);
    deadlines.put(Thread.currentThread(), deadline);
    try {
      deadline.start();
      exchange.run();
    } finally {
      deadline.stop();
      deadlines.remove(Thread.currentThread());
    }
  }

  private void answer(HttpExchange exchange, Handler handler) throws IOException {
    ClientDeadline deadline = Objects.requireNonNull(deadlines.get(Thread.currentThread()));
    try (exchange) {
      Reply reply;
      deadline.stop();
      try {
        reply = handler.handle(exchange, limit -> read(exchange, limit, deadline));
      } finally {
        deadline.start();
      }
      exchange.getResponseHeaders().set("Content-Type", reply.contentType());
      exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
      exchange.getResponseHeaders().set("Cache-Control", "no-store");
      // The client must give an idle connection up first. If it sent a commit on one that we were
      // closing, it could not tell whether the commit was made.
      exchange.getResponseHeaders().set("Keep-Alive", "timeout=" + IDLE_SECONDS * 2 / 3);
      boolean empty = reply.body().length == 0 || exchange.getRequestMethod().equals("HEAD");
      exchange.sendResponseHeaders(reply.status(), empty ? -1 : reply.body().length);
      if (!empty) {
        exchange.getResponseBody().write(reply.body());
      }
    }
  }

  private static Optional<byte[]> read(HttpExchange exchange, int limit, ClientDeadline deadline)
      throws IOException {
    deadline.start();
    try {
      InputStream body = exchange.getRequestBody();
      byte[] bytes = body.readNBytes(limit);
      // A client that is cut off while it sends never sees the refusal, so the rest is read too.
      return body.transferTo(OutputStream.nullOutputStream()) == 0
          ? Optional.of(bytes)
          : Optional.empty();
    } finally {
      deadline.stop();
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
    timer.shutdownNow();
  }
}
