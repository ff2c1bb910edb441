package dev.anabranch.storage.s3;

import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.StoreErrors;
import java.io.OutputStream;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;

/** Objects below a prefix of a bucket. */
final class S3Store implements ObjectStore {
  private final S3Client client;
  private final String bucket;
  private final String folder;

  /** The folder is empty, or ends with a slash. */
  S3Store(S3Client client, String bucket, String folder) {
    this.client = client;
    this.bucket = bucket;
    this.folder = folder;
  }

  @Override
  public String root() {
    String withSlash = "s3://" + bucket + "/" + folder;
    return withSlash.substring(0, withSlash.length() - 1);
  }

  private String name(String key) {
    return folder + StoreErrors.checkKey(key);
  }

  @Override
  public Optional<byte[]> find(String key) {
    return unlessMissing(
        key,
        () -> client.getObjectAsBytes(r -> r.bucket(bucket).key(name(key))).asByteArrayUnsafe());
  }

  @Override
  public OptionalLong size(String key) {
    return unlessMissing(key, () -> client.headObject(r -> r.bucket(bucket).key(name(key))))
        .map(head -> OptionalLong.of(head.contentLength()))
        .orElse(OptionalLong.empty());
  }

  private <T> Optional<T> unlessMissing(String key, Supplier<T> request) {
    try {
      return Optional.of(request.get());
    } catch (SdkException e) {
      if (S3Errors.isMissingKey(e)) {
        return Optional.empty();
      }
      throw S3Errors.of("read", locationOf(key), e);
    }
  }

  @Override
  public Reader open(String key) {
    return (position, target, offset, length) -> {
      if (length > 0
          && (position < 0 || readRange(key, position, target, offset, length) < length)) {
        throw StoreErrors.tooShort(locationOf(key), position + length);
      }
    };
  }

  /** The body is read inside the SDK's call, so that it retries a broken connection. */
  private int readRange(String key, long position, byte[] target, int offset, int length) {
    String range = "bytes=" + position + "-" + (position + length - 1);
    try {
      return client.getObject(
          request -> request.bucket(bucket).key(name(key)).range(range),
          (response, body) -> {
            int read = body.readNBytes(target, offset, length);
            if (read < Math.min(length, response.contentLength())) {
              throw RetryableException.create("The connection broke");
            }
            return read;
          });
    } catch (SdkException e) {
      if (S3Errors.status(e) == S3Errors.RANGE_NOT_SATISFIABLE) {
        return 0;
      }
      throw S3Errors.of("read", locationOf(key), e);
    }
  }

  @Override
  public OutputStream create(String key) {
    return new S3Upload(client, bucket, name(key));
  }

  @Override
  public void put(String key, byte[] content) {
    try {
      client.putObject(r -> r.bucket(bucket).key(name(key)), RequestBody.fromBytes(content));
    } catch (SdkException e) {
      throw S3Errors.of("write", locationOf(key), e);
    }
  }

  @Override
  public boolean createIfAbsent(String key, byte[] content) {
    try {
      client.putObject(
          r -> r.bucket(bucket).key(name(key)).ifNoneMatch("*"), RequestBody.fromBytes(content));
      return true;
    } catch (SdkException e) {
      if (S3Errors.status(e) == S3Errors.PRECONDITION_FAILED) {
        return false;
      }
      throw S3Errors.wasRefused(e)
          ? S3Errors.of("write", locationOf(key), e)
          : StoreErrors.inDoubt(locationOf(key), e);
    }
  }

  @Override
  public Stream<Listed> list(String prefix) {
    return Stream.iterate(
            Optional.of(page(prefix, null)),
            Optional::isPresent,
            last ->
                last.map(ListObjectsV2Response::nextContinuationToken).map(t -> page(prefix, t)))
        .flatMap(page -> page.orElseThrow().contents().stream())
        // Consoles make empty objects that stand for folders.
        .filter(object -> !object.key().endsWith("/"))
        .map(o -> new Listed(o.key().substring(folder.length()), o.size(), o.lastModified()));
  }

  private ListObjectsV2Response page(String prefix, @Nullable String token) {
    try {
      return client.listObjectsV2(
          request -> request.bucket(bucket).prefix(name(prefix)).continuationToken(token));
    } catch (SdkException e) {
      throw S3Errors.of("list", locationOf(prefix), e);
    }
  }

  @Override
  public void delete(String key) {
    try {
      client.deleteObject(request -> request.bucket(bucket).key(name(key)));
    } catch (SdkException e) {
      if (!S3Errors.isMissingKey(e)) {
        throw S3Errors.of("delete", locationOf(key), e);
      }
    }
  }

  @Override
  public void close() {
    client.close();
  }
}
