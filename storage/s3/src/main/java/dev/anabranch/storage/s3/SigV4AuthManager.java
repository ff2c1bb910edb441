package dev.anabranch.storage.s3;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.rest.HTTPHeaders.HTTPHeader;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.ImmutableHTTPHeaders;
import org.apache.iceberg.rest.ImmutableHTTPRequest;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.auth.AuthManager;
import org.apache.iceberg.rest.auth.AuthManagers;
import org.apache.iceberg.rest.auth.AuthProperties;
import org.apache.iceberg.rest.auth.AuthSession;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;

/**
 * Signs the requests of Iceberg's REST client, which loads this class by name. A bearer token, for
 * a catalog behind a gateway, moves to the header {@code Original-Authorization}.
 */
public final class SigV4AuthManager implements AuthManager {
  private static final AwsV4HttpSigner SIGNER = AwsV4HttpSigner.create();

  private record Signing(AwsIdentity identity, String service, String region, AuthManager tokens) {}

  private final String catalog;
  private volatile @Nullable Signing signing;

  public SigV4AuthManager(String catalog) {
    this.catalog = catalog;
  }

  /** Only these properties are all the user's own. Later ones may come from the server. */
  @Override
  public AuthSession initSession(RESTClient client, Map<String, String> properties) {
    AwsProfile profile =
        AwsProfile.of(
            Map.of(
                AwsProfile.PROPERTY, properties.getOrDefault("rest." + AwsProfile.PROPERTY, "")));
    String region = properties.get("rest.signing-region");
    Map<String, String> ofTokens = new HashMap<>(properties);
    ofTokens.put(
        AuthProperties.AUTH_TYPE,
        properties.getOrDefault(
            AuthProperties.SIGV4_DELEGATE_AUTH_TYPE, AuthProperties.AUTH_TYPE_OAUTH2));
    Signing made =
        new Signing(
            AwsIdentity.of(properties, "rest.", profile),
            properties.getOrDefault("rest.signing-name", "execute-api"),
            region == null ? profile.region(true).id() : region,
            AuthManagers.loadAuthManager(catalog, ofTokens));
    signing = made;
    return new SignedSession(made, made.tokens().initSession(client, properties));
  }

  @Override
  public AuthSession catalogSession(RESTClient client, Map<String, String> properties) {
    Signing known = requireNonNull(signing);
    return new SignedSession(known, known.tokens().catalogSession(client, properties));
  }

  @Override
  public void close() {
    Signing known = signing;
    if (known != null) {
      known.tokens().close();
      known.identity().close();
    }
  }

  private record SignedSession(Signing signing, AuthSession token) implements AuthSession {
    @Override
    public HTTPRequest authenticate(HTTPRequest plain) {
      HTTPRequest request = token.authenticate(plain);
      SdkHttpRequest.Builder unsigned =
          SdkHttpRequest.builder()
              .method(SdkHttpMethod.fromValue(request.method().name()))
              .uri(request.requestUri());
      for (HTTPHeader header : request.headers().entries()) {
        String moved = header.name().equalsIgnoreCase("Authorization") ? "Original-" : "";
        unsigned.appendHeader(moved + header.name(), header.value());
      }
      String body = request.encodedBody();
      ImmutableHTTPHeaders.Builder headers = ImmutableHTTPHeaders.builder();
      SIGNER
          .sign(
              sign ->
                  sign.identity(signing.identity().credentials())
                      .request(unsigned.build())
                      .payload(ContentStreamProvider.fromUtf8String(body == null ? "" : body))
                      .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, signing.service())
                      .putProperty(AwsV4HttpSigner.REGION_NAME, signing.region()))
          .request()
          .forEachHeader(
              (name, values) ->
                  values.forEach(value -> headers.addEntry(HTTPHeader.of(name, value))));
      return ImmutableHTTPRequest.builder().from(request).headers(headers.build()).build();
    }

    @Override
    public void close() {
      token.close();
    }
  }
}
