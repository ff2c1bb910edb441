package dev.anabranch.storage.s3;

import dev.anabranch.storage.config.HttpProxy;
import java.net.URI;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hc.client5.http.auth.AuthScope;
import org.apache.hc.client5.http.auth.Credentials;
import org.apache.hc.client5.http.auth.CredentialsProvider;
import org.apache.hc.client5.http.auth.UsernamePasswordCredentials;
import org.apache.hc.client5.http.impl.DefaultSchemePortResolver;
import org.apache.hc.client5.http.impl.auth.SystemDefaultCredentialsProvider;
import org.apache.hc.client5.http.impl.routing.DefaultRoutePlanner;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpService;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.http.apache5.ProxyConfiguration;

/**
 * The SDK's HTTP client. In the packaged jars it is the only such service, so the clients that the
 * SDK makes for STS, SSO and sign-in use it too.
 */
public final class PooledHttp implements SdkHttpService {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
  private static final Duration SILENCE_TIMEOUT = Duration.ofSeconds(15);

  /** No request waits for a connection: the threads that send them are the limit. */
  private static final int CONNECTIONS = 4096;

  @Override
  public Apache5HttpClient.Builder createHttpClientBuilder() {
    Routes routes = new Routes();
    return Apache5HttpClient.builder()
        .connectionTimeout(CONNECT_TIMEOUT)
        .socketTimeout(SILENCE_TIMEOUT)
        .maxConnections(CONNECTIONS)
        // It would take a thread. An idle connection is checked before it is used again.
        .useIdleConnectionReaper(false)
        // This would cost each commit a round trip. The S3 client asks for it before a large body.
        .expectContinueEnabled(false)
        // The SDK's own rules send HTTPS through HTTP_PROXY, and never read HTTPS_PROXY.
        .proxyConfiguration(
            ProxyConfiguration.builder()
                .useSystemPropertyValues(false)
                .useEnvironmentVariableValues(false)
                .build())
        .httpRoutePlanner(routes)
        .credentialsProvider(routes);
  }

  /** Chooses the proxy of each request, and answers that proxy's call for a password. */
  private static final class Routes extends DefaultRoutePlanner implements CredentialsProvider {
    private final Map<String, Credentials> passwords = new ConcurrentHashMap<>();
    private final CredentialsProvider ofTheJvm = new SystemDefaultCredentialsProvider();

    Routes() {
      super(DefaultSchemePortResolver.INSTANCE);
    }

    @Override
    protected @Nullable HttpHost determineProxy(HttpHost target, HttpContext context) {
      Optional<HttpProxy> chosen = HttpProxy.of(URI.create(target.toURI()));
      chosen
          .filter(proxy -> !proxy.user().isEmpty())
          .ifPresent(
              proxy ->
                  passwords.put(
                      address(proxy.host(), proxy.port()),
                      new UsernamePasswordCredentials(
                          proxy.user(), proxy.password().toCharArray())));
      return chosen.map(proxy -> new HttpHost(proxy.host(), proxy.port())).orElse(null);
    }

    @Override
    public @Nullable Credentials getCredentials(AuthScope scope, HttpContext context) {
      Credentials known = passwords.get(address(scope.getHost(), scope.getPort()));
      return known == null ? ofTheJvm.getCredentials(scope, context) : known;
    }

    private static String address(String host, int port) {
      return host.toLowerCase(Locale.ROOT) + ":" + port;
    }
  }
}
