package dev.anabranch.storage.s3;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * Sends requests to a bucket, in whichever region S3 says that it is. The SDK's own cross-region
 * client repeats any failure that names a region, and so would hide that a write was sent twice.
 */
final class Bucket implements AutoCloseable {
  private static final Pattern REGION = Pattern.compile("[\\w-]+");

  private final String name;
  private final S3Clients clients;
  private final Map<Region, S3Client> byRegion = new ConcurrentHashMap<>();
  private volatile Region region;

  Bucket(String name, S3Clients clients) {
    this.name = name;
    this.clients = clients;
    this.region = clients.firstRegion();
    byRegion.put(region, clients.in(region));
  }

  String name() {
    return name;
  }

  /** Whether it is a directory bucket of S3 Express, or an access point of one. */
  boolean isDirectoryBucket() {
    return name.endsWith("--x-s3") || name.endsWith("--xa-s3");
  }

  boolean takesChecksums() {
    return clients.sendsChecksums();
  }

  <T> T send(Function<S3Client, T> request) {
    // A failure to get keys here is one after which nothing was sent.
    clients.identity().credentials();
    Region tried = region;
    try {
      return request.apply(clientIn(tried));
    } catch (S3Exception e) {
      if (!S3Errors.mayBeWrongRegion(e)) {
        throw e;
      }
      Region right =
          regionIn(e)
              .or(() -> S3Errors.isWrongRegion(e) ? askForRegion(tried) : Optional.empty())
              .filter(named -> !named.equals(tried))
              .orElseThrow(() -> e);
      region = right;
      return request.apply(clientIn(right));
    }
  }

  private S3Client clientIn(Region region) {
    return byRegion.computeIfAbsent(region, clients::in);
  }

  /** S3 names the region in any answer to this request, even a refusal. */
  private Optional<Region> askForRegion(Region tried) {
    try {
      return regionIn(clientIn(tried).headBucket(head -> head.bucket(name)).sdkHttpResponse());
    } catch (S3Exception e) {
      return regionIn(e);
    }
  }

  private static Optional<Region> regionIn(S3Exception failure) {
    return regionIn(failure.awsErrorDetails().sdkHttpResponse());
  }

  private static Optional<Region> regionIn(SdkHttpResponse answer) {
    return answer
        .firstMatchingHeader("x-amz-bucket-region")
        .filter(REGION.asMatchPredicate())
        .map(Region::of);
  }

  @Override
  public void close() {
    byRegion.values().forEach(S3Client::close);
    clients.identity().close();
  }
}
