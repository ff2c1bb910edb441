package dev.anabranch.jdbc.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import dev.anabranch.jdbc.tool.HttpService;
import dev.anabranch.storage.catalog.RestApi;
import dev.anabranch.storage.config.Settings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The HTTP server of the Iceberg REST catalog. */
public final class RestServer implements AutoCloseable {
  private static final int LARGEST_BODY = 16 << 20;
  private static final String BEARER = "Bearer ";

  private final RestApi api;
  private final @Nullable String token;
  private final HttpService service;

  /** With no token, it answers only requests that are addressed to loopback. */
  public RestServer(
      Settings settings, boolean writable, InetSocketAddress address, @Nullable String token)
      throws IOException {
    this.api = new RestApi(settings, writable);
    this.token = token;
    try {
      this.service = new HttpService(address, this::reply);
    } catch (IOException e) {
      api.close();
      throw e;
    }
  }

  public String url() {
    return service.url();
  }

  private HttpService.Reply reply(HttpExchange request, HttpService.Body body) throws IOException {
    RestApi.Answer answer = answer(request, body);
    return new HttpService.Reply(answer.status(), "application/json", answer.body());
  }

  private RestApi.Answer answer(HttpExchange request, HttpService.Body content) throws IOException {
    if (token == null && !HttpService.isAddressedToLoopback(request)) {
      return RestApi.refusal(
          403,
          "ForbiddenException",
          "With no token, this catalog answers only to localhost and 127.0.0.1.");
    }
    if (token != null && !bears(request, token)) {
      request.getResponseHeaders().set("WWW-Authenticate", "Bearer");
      return RestApi.refusal(
          401,
          "NotAuthorizedException",
          "This catalog needs its bearer token, in the client's 'token' setting.");
    }
    byte[] body = content.read(LARGEST_BODY).orElse(null);
    if (body == null) {
      return RestApi.refusal(413, "BadRequestException", "A request has at most 16 MB.");
    }
    Map<String, String> query = HttpService.parametersOf(request);
    return api.answer(
        request.getRequestMethod(), request.getRequestURI().getRawPath(), query, body);
  }

  private static boolean bears(HttpExchange request, String token) {
    String header = request.getRequestHeaders().getFirst("Authorization");
    return header != null
        && header.regionMatches(true, 0, BEARER, 0, BEARER.length())
        && MessageDigest.isEqual(
            header.substring(BEARER.length()).getBytes(UTF_8), token.getBytes(UTF_8));
  }

  @Override
  public void close() {
    service.close();
    api.close();
  }
}
