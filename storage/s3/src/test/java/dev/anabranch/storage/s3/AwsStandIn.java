package dev.anabranch.storage.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/**
 * Stands in for AWS on a loopback port. It verifies signatures, records requests, and answers as S3
 * does for any bucket, unless a test's own rule answers first.
 */
public final class AwsStandIn implements AutoCloseable {
  static {
    // Or else each answer waits 40 ms for an acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  public record Reply(int status, Map<String, String> headers, byte[] body) {
    public static Reply of(int status, String body) {
      return new Reply(status, Map.of(), body.getBytes(UTF_8));
    }

    public static Reply error(int status, String code, String message) {
      return of(
          status, "<Error><Code>%s</Code><Message>%s</Message></Error>".formatted(code, message));
    }

    public Reply with(String header, String value) {
      return new Reply(status, Map.of(header, value), body);
    }
  }

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Map<String, byte[]> objects = new ConcurrentHashMap<>();
  private final Map<String, ByteArrayOutputStream> uploads = new ConcurrentHashMap<>();
  private final List<SignedRequest> requests = new CopyOnWriteArrayList<>();
  private final Set<Integer> clientPorts = ConcurrentHashMap.newKeySet();
  private volatile Function<SignedRequest, Optional<Reply>> rule = request -> Optional.empty();

  public AwsStandIn() throws IOException {
    this(HttpServer.create());
  }

  /** Takes a server that is not yet bound. */
  public AwsStandIn(HttpServer server) throws IOException {
    this.server = server;
    server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 128);
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
  }

  public int port() {
    return server.getAddress().getPort();
  }

  /** Those that lead here, with a key. */
  public Map<String, String> properties(String keyId) {
    return new HashMap<>(
        Map.of(
            "s3.endpoint",
            "http://127.0.0.1:" + port(),
            "s3.path-style-access",
            "true",
            "s3.access-key-id",
            keyId,
            "s3.secret-access-key",
            SignedRequest.secretOf(keyId),
            "client.region",
            "us-east-1"));
  }

  public void answer(Function<SignedRequest, Optional<Reply>> rule) {
    this.rule = rule;
  }

  /** Those since the last call. */
  public List<SignedRequest> takeRequests() {
    List<SignedRequest> taken = List.copyOf(requests);
    requests.removeAll(taken);
    return taken;
  }

  /** How many connections have been made to it. */
  public int connections() {
    return clientPorts.size();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Map<String, String> headers = new HashMap<>();
      exchange
          .getRequestHeaders()
          .forEach(
              (name, values) ->
                  headers.put(name.toLowerCase(Locale.ROOT), String.join(",", values)));
      SignedRequest request =
          new SignedRequest(
              exchange.getRequestMethod(),
              exchange.getRequestURI().getRawPath(),
              exchange.getRequestURI().getRawQuery(),
              headers,
              exchange.getRequestBody().readAllBytes());
      requests.add(request);
      clientPorts.add(exchange.getRemoteAddress().getPort());
      Reply reply =
          request.signer().isEmpty() || request.isAuthentic()
              ? rule.apply(request).orElseGet(() -> serve(request))
              : Reply.error(403, "SignatureDoesNotMatch", "Check your key");
      reply.headers().forEach(exchange.getResponseHeaders()::set);
      if (request.method().equals("HEAD") || reply.body().length == 0) {
        exchange.getResponseHeaders().set("Content-Length", "" + reply.body().length);
        exchange.sendResponseHeaders(reply.status(), -1);
      } else {
        exchange.sendResponseHeaders(reply.status(), reply.body().length);
        exchange.getResponseBody().write(reply.body());
      }
    }
  }

  private Reply serve(SignedRequest request) {
    String path = URLDecoder.decode(request.path(), UTF_8);
    Map<String, String> query = request.parameters();
    if (query.containsKey("list-type")) {
      return list(
          path.replaceFirst("/?$", "/"),
          query.getOrDefault("prefix", ""),
          query.containsKey("delimiter"));
    }
    if (query.containsKey("uploads")) {
      uploads.put(path, new ByteArrayOutputStream());
      return Reply.of(
          200,
          "<InitiateMultipartUploadResult><UploadId>1</UploadId></InitiateMultipartUploadResult>");
    }
    if (query.containsKey("uploadId")) {
      switch (request.method()) {
        case "PUT" -> uploads.get(path).writeBytes(request.body());
        case "POST" -> objects.put(path, uploads.remove(path).toByteArray());
        default -> uploads.remove(path);
      }
      return Reply.of(
          200, request.method().equals("POST") ? "<CompleteMultipartUploadResult/>" : "");
    }
    switch (request.method()) {
      case "DELETE" -> objects.remove(path);
      case "PUT" -> {
        if (!request.headers().containsKey("if-none-match")) {
          objects.put(path, request.body());
        } else if (objects.putIfAbsent(path, request.body()) != null) {
          return Reply.error(412, "PreconditionFailed", "It exists");
        }
      }
      default -> {
        return get(objects.get(path), request.headers().get("range"));
      }
    }
    return Reply.of(200, "");
  }

  private static Reply get(byte[] object, String range) {
    if (object == null) {
      return Reply.error(404, "NoSuchKey", "It does not exist");
    }
    if (range == null) {
      return new Reply(200, Map.of("Last-Modified", "Mon, 01 Jan 2024 00:00:00 GMT"), object);
    }
    String[] ends = range.split("[=-]");
    int end = Math.min(object.length, Integer.parseInt(ends[2]) + 1);
    return new Reply(206, Map.of(), Arrays.copyOfRange(object, Integer.parseInt(ends[1]), end));
  }

  private Reply list(String bucket, String prefix, boolean oneLevel) {
    Set<String> entries = new TreeSet<>();
    objects.forEach(
        (path, content) -> {
          if (path.startsWith(bucket + prefix)) {
            String key = path.substring(bucket.length());
            int slash = key.indexOf('/', prefix.length());
            entries.add(
                oneLevel && slash >= 0
                    ? "<CommonPrefixes><Prefix>%s</Prefix></CommonPrefixes>"
                        .formatted(key.substring(0, slash + 1))
                    : "<Contents><Key>%s</Key><Size>%d</Size><LastModified>2024-01-01T00:00:00Z</LastModified></Contents>"
                        .formatted(key, content.length));
          }
        });
    return Reply.of(200, "<ListBucketResult>" + String.join("", entries) + "</ListBucketResult>");
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
