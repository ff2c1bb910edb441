package dev.anabranch.jdbc.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import dev.anabranch.jdbc.call.JdbcCalls;
import dev.anabranch.jdbc.review.CommitDiff;
import dev.anabranch.jdbc.review.ConflictGrid;
import dev.anabranch.jdbc.review.MergeVerdict;
import dev.anabranch.jdbc.review.RefDistance;
import dev.anabranch.jdbc.review.WarehouseReader;
import dev.anabranch.jdbc.tool.HttpService;
import dev.anabranch.jdbc.tool.HttpService.Reply;
import dev.anabranch.storage.commit.Json;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The web console's HTTP server: its static files and its JSON routes. It listens only on loopback.
 */
public final class Console implements AutoCloseable {
  private static final Pattern ASSET = Pattern.compile("/([a-z]+\\.(html|css|js|svg))");
  private static final Map<String, String> CONTENT_TYPES =
      Map.of(
          "html", "text/html; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "js", "text/javascript; charset=utf-8",
          "svg", "image/svg+xml");
  private static final String POLICY =
      "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'";

  /** The server cannot tell when a browser has gone, so a time-out ends abandoned queries. */
  private static final Duration QUERY_TIMEOUT = Duration.ofMinutes(2);

  private final WarehouseReader reader;
  private final CommitGraph graph;
  private final Contents contents;

  private final HttpService service;

  /** Port 0 takes any free one. The settings should be read-only. */
  public Console(Settings settings, int port) throws IOException {
    reader = new WarehouseReader(settings, () -> new Cancellation(QUERY_TIMEOUT));
    graph = new CommitGraph(reader);
    contents = new Contents(reader);

    try {
      service =
          new HttpService(
              new InetSocketAddress(InetAddress.getLoopbackAddress(), port),
              (request, body) -> reply(request));
    } catch (IOException e) {
      reader.close();
      throw e;
    }
  }

  public String url() {
    return service.url();
  }

  private Reply reply(HttpExchange request) throws IOException {
    request.getResponseHeaders().set("Content-Security-Policy", POLICY);
    String path = request.getRequestURI().getPath();
    if (!HttpService.isAddressedToLoopback(request)) {
      return refusal(403, "The console answers only to localhost and 127.0.0.1.");
    }
    if (!request.getRequestMethod().equals("GET")) {
      return refusal(405, "The console only reads.");
    }
    if (!path.startsWith("/api/")) {
      return asset(path.equals("/") ? "/index.html" : path);
    }
    String site = request.getRequestHeaders().getFirst("Sec-Fetch-Site");
    if (site != null && site.endsWith("-site")) {
      return refusal(403, "The console answers only its own page.");
    }
    try {
      return json(
          200,
          JdbcCalls.get(
              () -> answer(path, new RequestParameters(HttpService.parametersOf(request)))));
    } catch (SQLException e) {
      boolean ours = SqlState.INTERNAL.code().equals(e.getSQLState());
      return json(ours ? 500 : 400, Map.of("error", "" + e.getMessage()));
    }
  }

  private Object answer(String path, RequestParameters request) {
    return switch (path) {
      case "/api/refs" -> graph.overview();
      case "/api/log" -> graph.page(request.optional("ref"), request.optional("after"));
      case "/api/commit" -> graph.commit(request.text("ref"));
      case "/api/tables" -> contents.relations(request.text("ref"));
      case "/api/rows" -> contents.rows(request);
      case "/api/trail" -> RowTrail.of(reader, request);
      case "/api/diff" -> diff(request).objects();
      case "/api/changes" ->
          diff(request)
              .rows(request.text("id"), request.optional("only").orElse(null), request.limit());
      case "/api/distance" -> RefDistance.of(reader, request.text("from"), request.text("to"));
      case "/api/merge" ->
          MergeVerdict.of(reader, request.text("into"), request.text("from"), request.text("to"));
      case "/api/conflicts" ->
          ConflictGrid.of(
              reader,
              request.text("from"),
              request.text("to"),
              request.text("schema"),
              request.text("name"),
              request.limit());
      default -> throw SqlState.UNKNOWN_OBJECT.error("There is no route %s.", path);
    };
  }

  private CommitDiff diff(RequestParameters request) {
    return new CommitDiff(
        reader,
        request.text("from"),
        request.text("to"),
        request.optional("sinceBase").isPresent());
  }

  private static Reply asset(String path) throws IOException {
    Matcher name = ASSET.matcher(path);
    try (InputStream content =
        name.matches() ? Console.class.getResourceAsStream(name.group(1)) : null) {
      return content == null
          ? refusal(404, "There is no such page.")
          : new Reply(200, CONTENT_TYPES.getOrDefault(name.group(2), ""), content.readAllBytes());
    }
  }

  private static Reply json(int status, Object value) {
    return new Reply(status, "application/json", Json.write(value));
  }

  private static Reply refusal(int status, String reason) {
    return new Reply(status, "text/plain; charset=utf-8", reason.getBytes(UTF_8));
  }

  @Override
  public void close() {
    service.close();
    reader.close();
  }
}
