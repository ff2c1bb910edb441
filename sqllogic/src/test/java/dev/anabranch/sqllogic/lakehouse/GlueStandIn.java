package dev.anabranch.sqllogic.lakehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.storage.s3.AwsStandIn;
import dev.anabranch.storage.s3.AwsStandIn.Reply;
import dev.anabranch.storage.s3.SignedRequest;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.Map;
import java.util.Optional;

/**
 * Iceberg's reference catalog behind a front that wants signatures, and has the limits that AWS
 * documents for Glue and S3 Tables.
 */
public final class GlueStandIn implements AutoCloseable {
  /** S3 Tables puts the bucket's ARN in each path, which a signature encodes twice. */
  private static final String PREFIX = "arn%3Aaws%3As3tables%3Aeu-west-1%3A1%3Abucket%2Flake";

  final IcebergRestServer catalog;

  public GlueStandIn(String warehouse) throws Exception {
    catalog = new IcebergRestServer(warehouse);
  }

  /**
   * For {@link AwsStandIn#answer}, which has verified any signature. It serves {@code /iceberg}.
   */
  public Optional<Reply> answer(SignedRequest request) {
    if (!request.path().startsWith("/iceberg/")) {
      return Optional.empty();
    }
    if (request.signer().isEmpty()) {
      return refuse(403, "Missing Authentication Token");
    }
    if (request.path().endsWith("/config")) {
      return Optional.of(
          Reply.of(
              200,
              """
          {"defaults": {"prefix": "%s", "rest.sigv4-enabled": "true"}, "overrides": {}}"""
                  .formatted(PREFIX)));
    }
    if (request.parameters().containsKey("parent")
        || request.path().matches(".*(%1F|/namespaces/\\w*[A-Z]).*")) {
      return refuse(400, "A namespace has one level, in lower case");
    }
    if (new String(request.body(), UTF_8).contains("\"stage-create\":true")) {
      return refuse(400, "Stage create is not supported");
    }
    try {
      return Optional.of(forward(request));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Optional<Reply> refuse(int status, String message) {
    return Optional.of(Reply.of(status, "{\"message\": \"%s\"}".formatted(message)));
  }

  private Reply forward(SignedRequest request) throws IOException {
    String path = request.path().replace("/iceberg/v1/" + PREFIX, "/v1");
    URI target =
        URI.create(catalog.uri() + path + (request.query() == null ? "" : "?" + request.query()));
    HttpURLConnection call = (HttpURLConnection) target.toURL().openConnection(Proxy.NO_PROXY);
    call.setRequestMethod(request.method());
    if (request.body().length > 0) {
      call.setDoOutput(true);
      call.setRequestProperty("Content-Type", "application/json; charset=UTF-8");
      call.getOutputStream().write(request.body());
    }
    int status = call.getResponseCode();
    try (InputStream body = status < 400 ? call.getInputStream() : call.getErrorStream()) {
      return new Reply(status, Map.of(), body == null ? new byte[0] : body.readAllBytes());
    }
  }

  @Override
  public void close() throws Exception {
    catalog.close();
  }
}
