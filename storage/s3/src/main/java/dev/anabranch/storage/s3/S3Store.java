package dev.anabranch.storage.s3;

import dev.anabranch.storage.object.FolderListing;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStore.Listed;
import dev.anabranch.storage.object.StagedObject;
import dev.anabranch.storage.object.StoreErrors;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;

/** Objects below a prefix of a bucket. */
final class S3Store implements ObjectStore {
  private static final String NO_ETAG = "";

  private final Bucket bucket;
  private final String folder;
  private final Runnable afterClose;

  /** The folder is empty, or ends with a slash. */
  S3Store(Bucket bucket, String folder, Runnable afterClose) {
    this.bucket = bucket;
    this.folder = folder;
    this.afterClose = afterClose;
  }

  @Override
  public boolean isRemote() {
    return true;
  }

  @Override
  public boolean hasContentVersions() {
    return true;
  }

  @Override
  public String root() {
    String withSlash = "s3://" + bucket.name() + "/" + folder;
    return withSlash.substring(0, withSlash.length() - 1);
  }

  private String name(String key) {
    return folder + StoreErrors.checkKey(key);
  }

  @Override
  public Optional<byte[]> find(String key) {
    return unlessMissing(
        key,
        () ->
            bucket
                .send(s3 -> s3.getObjectAsBytes(r -> r.bucket(bucket.name()).key(name(key))))
                .asByteArrayUnsafe());
  }

  @Override
  public Optional<Listed> describe(String key) {
    return unlessMissing(key, () -> head(key))
        .map(head -> new Listed(key, head.contentLength(), head.lastModified(), bare(head.eTag())));
  }

  private HeadObjectResponse head(String key) {
    Function<S3Client, HeadObjectResponse> head =
        s3 -> s3.headObject(r -> r.bucket(bucket.name()).key(name(key)));
    try {
      return bucket.send(head);
    } catch (SdkException e) {
      if (!S3Errors.isBareRefusal(e)) {
        throw e;
      }
    }
    // The answer to a HEAD has no body. A GET fails with the reason, or finds the right region.
    try {
      bucket.send(
          s3 ->
              s3.getObjectAsBytes(r -> r.bucket(bucket.name()).key(name(key)).range("bytes=0-0")));
    } catch (SdkException e) {
      if (S3Errors.status(e) != S3Errors.RANGE_NOT_SATISFIABLE) {
        throw e;
      }
    }
    return bucket.send(head);
  }

  /** Servers differ in whether they quote an ETag, even between a listing and a header. */
  private static String bare(@Nullable String eTag) {
    return eTag == null ? NO_ETAG : eTag.replace("W/\"", "").replace("\"", "");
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
    return reader(key, NO_ETAG);
  }

  @Override
  public Reader open(Listed version) {
    return reader(version.key(), version.version());
  }

  private Reader reader(String key, String eTag) {
    return (position, target, offset, length) -> {
      if (length > 0
          && (position < 0 || readRange(key, eTag, position, target, offset, length) < length)) {
        throw StoreErrors.tooShort(locationOf(key), position + length);
      }
    };
  }

  /** The body is read inside the SDK's call, so that it retries a broken connection. */
  private int readRange(
      String key, String eTag, long position, byte[] target, int offset, int length) {
    String range = "bytes=" + position + "-" + (position + length - 1);
    boolean pinned = !eTag.equals(NO_ETAG);
    String condition = pinned ? '"' + eTag + '"' : null;
    try {
      return bucket.send(
          s3 ->
              s3.getObject(
                  request ->
                      request.bucket(bucket.name()).key(name(key)).range(range).ifMatch(condition),
                  (response, body) -> {
                    int read = body.readNBytes(target, offset, length);
                    if (read < Math.min(length, response.contentLength())) {
                      throw RetryableException.create("The connection broke");
                    }
                    return read;
                  }));
    } catch (SdkException e) {
      int status = S3Errors.status(e);
      if (pinned && (status == S3Errors.PRECONDITION_FAILED || S3Errors.isMissingKey(e))) {
        throw StoreErrors.changed(locationOf(key));
      }
      if (status == S3Errors.RANGE_NOT_SATISFIABLE) {
        return 0;
      }
      throw S3Errors.of("read", locationOf(key), e);
    }
  }

  @Override
  public OutputStream create(String key) {
    return new S3Upload(bucket, name(key));
  }

  @Override
  public StagedObject stage(String key) {
    // S3 shows an upload only once it is complete.
    S3Upload upload = new S3Upload(bucket, name(key));
    return new StagedObject() {
      @Override
      public OutputStream content() {
        return upload;
      }

      @Override
      public void publish() {
        upload.complete();
      }

      @Override
      public void close() {
        upload.abort();
      }
    };
  }

  @Override
  public void put(String key, byte[] content) {
    try {
      bucket.send(
          s3 ->
              s3.putObject(
                  r -> r.bucket(bucket.name()).key(name(key)), RequestBody.fromBytes(content)));
    } catch (SdkException e) {
      throw S3Errors.of("write", locationOf(key), e);
    }
  }

  @Override
  public boolean createIfAbsent(String key, byte[] content) {
    try {
      bucket.send(
          s3 ->
              s3.putObject(
                  r -> r.bucket(bucket.name()).key(name(key)).ifNoneMatch("*"),
                  RequestBody.fromBytes(content)));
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
    if (canList(prefix)) {
      return pages(prefix, null).flatMap(this::objects);
    }
    FolderListing level = listFolder(prefix, key -> true);
    return Stream.concat(
        level.files().stream(), level.folders().stream().flatMap(below -> list(below.key())));
  }

  /** A directory bucket lists only whole folders. */
  private boolean canList(String prefix) {
    return !bucket.isDirectoryBucket() || prefix.equals(FolderListing.folderOf(prefix));
  }

  @Override
  public FolderListing listFolder(String prefix, Predicate<String> wanted) {
    if (!canList(prefix)) {
      return listFolder(
          FolderListing.folderOf(prefix), key -> key.startsWith(prefix) && wanted.test(key));
    }
    List<ListObjectsV2Response> pages = pages(prefix, "/").toList();
    return FolderListing.of(
        prefix,
        pages.stream().flatMap(this::objects).toList(),
        pages.stream()
            .flatMap(page -> page.commonPrefixes().stream())
            .map(common -> common.prefix().substring(folder.length()))
            .toList(),
        wanted);
  }

  private Stream<Listed> objects(ListObjectsV2Response page) {
    return page.contents().stream()
        // Consoles make empty objects that stand for folders.
        .filter(object -> !object.key().endsWith("/"))
        .map(
            object ->
                new Listed(
                    object.key().substring(folder.length()),
                    object.size(),
                    object.lastModified(),
                    bare(object.eTag())));
  }

  private Stream<ListObjectsV2Response> pages(String prefix, @Nullable String delimiter) {
    return Stream.iterate(
            Optional.of(page(prefix, delimiter, null)),
            Optional::isPresent,
            last ->
                last.map(ListObjectsV2Response::nextContinuationToken)
                    .map(token -> page(prefix, delimiter, token)))
        .map(Optional::orElseThrow);
  }

  private ListObjectsV2Response page(
      String prefix, @Nullable String delimiter, @Nullable String token) {
    try {
      return bucket.send(
          s3 ->
              s3.listObjectsV2(
                  r ->
                      r.bucket(bucket.name())
                          .prefix(name(prefix))
                          .delimiter(delimiter)
                          .continuationToken(token)));
    } catch (SdkException e) {
      throw S3Errors.of("list", locationOf(prefix), e);
    }
  }

  @Override
  public void delete(String key) {
    try {
      bucket.send(s3 -> s3.deleteObject(r -> r.bucket(bucket.name()).key(name(key))));
    } catch (SdkException e) {
      if (!S3Errors.isMissingKey(e)) {
        throw S3Errors.of("delete", locationOf(key), e);
      }
    }
  }

  @Override
  public void close() {
    bucket.close();
    afterClose.run();
  }
}
