package dev.anabranch.storage.s3;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import java.net.URI;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculationResolver;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** Makes the SDK's client for any region, as a connection's properties ask. */
final class S3Clients {
  private static final Pattern ENDPOINT = Pattern.compile("(?i)https?://[^/@\\s]+(/\\S*)?");

  /** After a server's restart, each try may meet another pooled connection that it has closed. */
  private static final int ATTEMPTS = 6;

  private final SdkHttpClient http;
  private final AwsProfile profile;
  private final ProfileFile profiles;
  private final AwsIdentity identity;
  private final ObjectHeaders headers;
  private final boolean pathStyle;
  private final @Nullable URI endpoint;
  private final Region firstRegion;
  private final RequestChecksumCalculation checksums;

  S3Clients(Settings settings, SdkHttpClient http) {
    Map<String, String> s3 = settings.withPrefix("s3.");
    Map<String, String> client = settings.withPrefix("client.");
    this.http = http;
    this.profile = AwsProfile.of(client);
    this.profiles = profile.files();
    this.identity = identity(s3, profile);
    this.headers = new ObjectHeaders(s3, flag(s3, "s3.requester-pays"));
    this.pathStyle = Boolean.parseBoolean(s3.get("s3.path-style-access"));
    String url = s3.get("s3.endpoint");
    if (url != null && !ENDPOINT.matcher(url).matches()) {
      throw SqlState.INVALID_ARGUMENT.error("s3.endpoint takes a URL such as https://host:9000.");
    }
    try {
      String region = client.get("client.region");
      this.endpoint = url == null ? null : URI.create(url);
      this.firstRegion = region == null ? profile.region(url == null) : Region.of(region);
      this.checksums =
          RequestChecksumCalculationResolver.create()
              .profileFile(() -> profiles)
              .profileName(profile.name())
              .resolve();
    } catch (IllegalArgumentException e) {
      throw cannotSetUp(e);
    }
  }

  private static AwsIdentity identity(Map<String, String> s3, AwsProfile profile) {
    if (!flag(s3, "s3.anonymous")) {
      return AwsIdentity.of(s3, "s3.", profile);
    }
    if (!s3.getOrDefault("s3.access-key-id", "").isBlank()) {
      throw SqlState.INVALID_ARGUMENT.error("Give s3.anonymous or s3.access-key-id, not both.");
    }
    return AwsIdentity.anonymous();
  }

  private static boolean flag(Map<String, String> s3, String name) {
    return switch (s3.getOrDefault(name, "").strip().toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false", "" -> false;
      default -> throw SqlState.INVALID_ARGUMENT.error("%s takes true or false.", name);
    };
  }

  private static AnabranchException cannotSetUp(RuntimeException cause) {
    return SqlState.INVALID_ARGUMENT.error(
        cause, "Cannot set up S3. Check client.region and s3.endpoint. The SDK said: %s", cause);
  }

  AwsIdentity identity() {
    return identity;
  }

  /** Where a bucket is looked for first. */
  Region firstRegion() {
    return firstRegion;
  }

  /** False if the SDK's {@code request_checksum_calculation} says that the server takes none. */
  boolean sendsChecksums() {
    return checksums == RequestChecksumCalculation.WHEN_SUPPORTED;
  }

  /** Closing it closes neither the connections nor the identity. */
  S3Client in(Region region) {
    try {
      return S3Client.builder()
          .httpClient(http)
          .region(region)
          .endpointOverride(endpoint)
          .forcePathStyle(pathStyle)
          .credentialsProvider((AwsCredentialsProvider) this::credentials)
          .requestChecksumCalculation(checksums)
          .overrideConfiguration(
              sdk ->
                  sdk.defaultProfileFile(profiles)
                      .defaultProfileName(profile.name())
                      .addExecutionInterceptor(headers)
                      .retryStrategy(retry -> retry.maxAttempts(ATTEMPTS)))
          // Checksums then go in a header. When a connection breaks inside a checksum that trails
          // the chunks, MinIO reads on until it runs out of memory.
          .serviceConfiguration(service -> service.chunkedEncodingEnabled(false))
          .build();
    } catch (SdkException | IllegalArgumentException e) {
      throw cannotSetUp(e);
    }
  }

  /** Inside a call, a failure may follow a try that landed, so it must pass for the SDK's own. */
  private AwsCredentials credentials() {
    try {
      return identity.credentials();
    } catch (AnabranchException e) {
      throw SdkClientException.create(e.getMessage(), e);
    }
  }
}
