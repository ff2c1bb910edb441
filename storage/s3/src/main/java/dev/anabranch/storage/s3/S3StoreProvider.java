package dev.anabranch.storage.s3;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStoreProvider;
import dev.anabranch.storage.object.StoreIdentity;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Opens {@code s3://bucket/prefix}. What the properties leave out comes from the SDK's chains. */
public final class S3StoreProvider implements ObjectStoreProvider {
  private static final Pattern LOCATION =
      Pattern.compile("(?i)s3a?://([a-z0-9._-]+)(?:/+(.*?))?/*", Pattern.DOTALL);
  private static final Pattern ENDPOINT = Pattern.compile("(?i)https?://[^/@\\s]+(/\\S*)?");
  private static final Pattern KEY = Pattern.compile("[\\x20-\\x7e]*");
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
  private static final Duration SILENCE_TIMEOUT = Duration.ofSeconds(15);

  /** The JDK pools five idle connections and finds each stale only by using it, hence one more. */
  private static final int ATTEMPTS = 6;

  @Override
  public Set<String> schemes() {
    return Set.of("s3", "s3a");
  }

  @Override
  public ObjectStore open(String location, Settings settings) {
    Matcher parts = parse(location);
    return new S3Store(client(settings), parts.group(1), folder(parts));
  }

  @Override
  public StoreIdentity identify(String location, Settings settings) {
    Matcher parts = parse(location);
    return new StoreIdentity(
        "s3://" + parts.group(1) + "/" + folder(parts),
        List.of(settings.withPrefix("s3."), settings.withPrefix("client.")));
  }

  private static Matcher parse(String location) {
    Matcher parts = LOCATION.matcher(location);
    if (!parts.matches()) {
      // The error does not quote the location: a malformed one often has keys in it.
      throw SqlState.INVALID_ARGUMENT.error(
          "An S3 location is s3://bucket/prefix. Keys go in s3.access-key-id and"
              + " s3.secret-access-key.");
    }
    return parts;
  }

  private static String folder(Matcher location) {
    String folder = Objects.requireNonNullElse(location.group(2), "");
    return folder.isEmpty() ? "" : folder + "/";
  }

  static S3Client client(Settings settings) {
    Map<String, String> s3 = settings.withPrefix("s3.");
    S3ClientBuilder builder =
        S3Client.builder()
            .httpClientBuilder(
                UrlConnectionHttpClient.builder()
                    .connectionTimeout(CONNECT_TIMEOUT)
                    .socketTimeout(SILENCE_TIMEOUT))
            .overrideConfiguration(sdk -> sdk.retryStrategy(retry -> retry.maxAttempts(ATTEMPTS)))
            // Checksums then go in a header. When a connection breaks inside a checksum that trails
            // the chunks, MinIO reads on until it runs out of memory.
            .serviceConfiguration(service -> service.chunkedEncodingEnabled(false))
            .forcePathStyle(Boolean.parseBoolean(s3.get("s3.path-style-access")));
    credentials(s3).map(StaticCredentialsProvider::create).ifPresent(builder::credentialsProvider);
    String endpoint = s3.get("s3.endpoint");
    if (endpoint != null && !ENDPOINT.matcher(endpoint).matches()) {
      throw SqlState.INVALID_ARGUMENT.error("s3.endpoint takes a URL such as https://host:9000.");
    }
    try {
      Optional.ofNullable(endpoint).map(URI::create).ifPresent(builder::endpointOverride);
      Optional.ofNullable(settings.withPrefix("client.").get("client.region"))
          .map(Region::of)
          .or(() -> Optional.ofNullable(endpoint).map(own -> regionOfOwnServer()))
          .ifPresent(builder::region);
      return builder.build();
    } catch (SdkException | IllegalArgumentException e) {
      throw SqlState.INVALID_ARGUMENT.error(
          e, "Cannot set up S3. Check client.region and s3.endpoint. The SDK said: %s", e);
    }
  }

  /** For a custom endpoint, which ignores the region. The SDK's chain would ask EC2 and fail. */
  private static Region regionOfOwnServer() {
    return new AwsRegionProviderChain(
            new SystemSettingsRegionProvider(),
            new AwsProfileRegionProvider(),
            () -> Region.US_EAST_1)
        .getRegion();
  }

  /** The HTTP client would refuse a line break in a header, and quote the key as it did so. */
  private static String key(Map<String, String> s3, String name) {
    String key = s3.getOrDefault(name, "").strip();
    if (!KEY.matcher(key).matches()) {
      throw SqlState.BAD_CREDENTIALS.error(
          "%s holds a line break or another character that no key has. Copy it again.", name);
    }
    return key;
  }

  private static Optional<AwsCredentials> credentials(Map<String, String> s3) {
    String id = key(s3, "s3.access-key-id");
    String secret = key(s3, "s3.secret-access-key");
    String token = key(s3, "s3.session-token");
    if (id.isBlank() != secret.isBlank()) {
      throw SqlState.BAD_CREDENTIALS.error(
          "Give both s3.access-key-id and s3.secret-access-key, or neither.");
    }
    if (id.isBlank()) {
      return Optional.empty();
    }
    return Optional.of(
        token.isBlank()
            ? AwsBasicCredentials.create(id, secret)
            : AwsSessionCredentials.create(id, secret, token));
  }
}
