package dev.anabranch.sqllogic.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.anabranch.storage.object.ObjectStore;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Serves a store over S3's protocol on a loopback port, and lets a test meddle with answers. */
public final class MockS3 implements AutoCloseable {
  public static final String LOCATION = "s3://lake";
  private static final Pattern PREFIX = Pattern.compile("prefix=([^&]*)");

  static {
    // Or else each answer waits 40 ms for an acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  record Request(String method, String key) {
    boolean publishes() {
      return method.equals("PUT") && key.startsWith("log/0/");
    }
  }

  record Answer(int status, byte[] body) {
    /** The connection is closed without a word. */
    static final Answer NONE = new Answer(0, new byte[0]);

    static Answer error(int status, String code) {
      return new Answer(status, ("<Error><Code>" + code + "</Code></Error>").getBytes(UTF_8));
    }
  }

  interface Meddler {
    /** The request takes effect when {@code proper} is called. */
    Answer answer(Request request, Supplier<Answer> proper);
  }

  private final ObjectStore objects;
  private final HttpServer server;
  private volatile Meddler meddler;

  public MockS3(ObjectStore objects) throws IOException {
    this.objects = objects;
    this.server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    behave();
    server.createContext("/", this::handle);
    server.start();
  }

  public Map<String, String> properties() {
    return propertiesFor(server.getAddress().getPort());
  }

  static Map<String, String> propertiesFor(int loopbackPort) {
    return new HashMap<>(
        Map.of(
            "s3.endpoint", "http://127.0.0.1:" + loopbackPort,
            "s3.path-style-access", "true",
            "s3.access-key-id", "tester",
            "s3.secret-access-key", "not-a-real-secret",
            "client.region", "us-east-1"));
  }

  void meddle(Meddler next) {
    meddler = next;
  }

  void behave() {
    meddle((request, proper) -> proper.get());
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String key = exchange.getRequestURI().getPath().replaceFirst("^/[^/]*/?", "");
      Request request = new Request(exchange.getRequestMethod(), key);
      byte[] sent = exchange.getRequestBody().readAllBytes();
      Answer answer = meddler.answer(request, () -> serve(request, exchange, sent));
      if (answer == Answer.NONE) {
        return;
      }
      if (request.method().equals("HEAD") || answer.body().length == 0) {
        exchange.getResponseHeaders().set("Content-Length", "" + answer.body().length);
        exchange.sendResponseHeaders(answer.status(), -1);
      } else {
        exchange.sendResponseHeaders(answer.status(), answer.body().length);
        exchange.getResponseBody().write(answer.body());
      }
    }
  }

  private Answer serve(Request request, HttpExchange exchange, byte[] sent) {
    String key = request.key();
    if (key.isEmpty()) {
      Matcher prefix = PREFIX.matcher(exchange.getRequestURI().getQuery());
      return list(prefix.find() ? prefix.group(1) : "");
    }
    switch (request.method()) {
      case "DELETE" -> objects.delete(key);
      case "PUT" -> {
        if (!exchange.getRequestHeaders().containsKey("x-amz-checksum-crc32")) {
          return Answer.error(400, "ChecksumIsNotInAHeader");
        }
        if (!exchange.getRequestHeaders().containsKey("If-None-Match")) {
          objects.put(key, sent);
        } else if (!objects.createIfAbsent(key, sent)) {
          return Answer.error(412, "PreconditionFailed");
        }
      }
      default -> {
        return get(objects.find(key), exchange.getRequestHeaders().getFirst("Range"));
      }
    }
    return new Answer(200, new byte[0]);
  }

  private static Answer get(Optional<byte[]> object, String range) {
    if (object.isEmpty()) {
      return Answer.error(404, "NoSuchKey");
    }
    if (range == null) {
      return new Answer(200, object.get());
    }
    String[] ends = range.split("[=-]");
    int end = Math.min(object.get().length, Integer.parseInt(ends[2]) + 1);
    return new Answer(206, Arrays.copyOfRange(object.get(), Integer.parseInt(ends[1]), end));
  }

  private Answer list(String prefix) {
    String entry =
        "<Contents><Key>%s</Key><Size>%d</Size><LastModified>%s</LastModified></Contents>";
    try (var all = objects.list(prefix)) {
      return new Answer(
          200,
          all.map(object -> entry.formatted(object.key(), object.size(), object.modified()))
              .collect(joining("", "<ListBucketResult>", "</ListBucketResult>"))
              .getBytes(UTF_8));
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
