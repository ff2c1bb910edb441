package dev.anabranch.storage.s3;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.ChecksumAlgorithm;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.UploadPartResponse;

/** Streams an object while holding one part in memory. A small object takes one request. */
final class S3Upload extends OutputStream {
  /** S3 takes no more. */
  static final int MOST_PARTS = 10_000;

  private static final int FIRST_PART_BYTES = 8 * 1024 * 1024;
  private static final int EQUAL_PARTS = 5_000;
  private static final int PARTS_PER_DOUBLING = 500;
  private static final int MOST_DOUBLINGS = 7;

  private final Bucket bucket;
  private final int firstPartBytes;
  private final String name;
  private final List<CompletedPart> parts = new ArrayList<>();
  private byte[] buffer = new byte[0];
  private int buffered;
  private @Nullable String uploadId;
  private boolean ended;

  S3Upload(Bucket bucket, String name) {
    this(bucket, name, FIRST_PART_BYTES);
  }

  S3Upload(Bucket bucket, String name, int firstPartBytes) {
    this.bucket = bucket;
    this.name = name;
    this.firstPartBytes = firstPartBytes;
  }

  /**
   * The size of the part that is being filled. Parts have 8 MB for the first 40 GB, and then grow
   * to 1 GB, so that an object of unknown length can reach 2.5 TB.
   */
  private int partBytes() {
    int doublings = Math.floorDiv(parts.size() - EQUAL_PARTS, PARTS_PER_DOUBLING) + 1;
    return firstPartBytes << Math.max(0, Math.min(doublings, MOST_DOUBLINGS));
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    if (ended) {
      throw new IOException("the upload has ended");
    }
    for (int done = 0; done < length; ) {
      if (buffered == partBytes()) {
        orAbort(this::sendPart);
      }
      int count = Math.min(length - done, partBytes() - buffered);
      if (buffered + count > buffer.length) {
        buffer = Arrays.copyOf(buffer, (int) Math.min(partBytes(), 2L * (buffered + count)));
      }
      System.arraycopy(bytes, offset + done, buffer, buffered, count);
      buffered += count;
      done += count;
    }
  }

  @Override
  public void close() {
    if (!ended) {
      complete();
    }
  }

  void complete() {
    if (ended) {
      throw new IllegalStateException("The upload has ended");
    }
    orAbort(this::finish);
    ended = true;
  }

  /** Aborts an unfinished multipart upload, whose parts would be billed without being listed. */
  void abort() {
    boolean sentParts = !ended && uploadId != null;
    ended = true;
    if (sentParts) {
      // The SDK sends nothing from a thread that a cancel has interrupted.
      boolean interrupted = Thread.interrupted();
      try {
        bucket.send(
            s3 ->
                s3.abortMultipartUpload(r -> r.bucket(bucket.name()).key(name).uploadId(uploadId)));
      } catch (RuntimeException ignored) {
        // This must not hide why the upload ended.
      } finally {
        if (interrupted) {
          Thread.currentThread().interrupt();
        }
      }
    }
  }

  private void finish() {
    if (uploadId == null) {
      bucket.send(s3 -> s3.putObject(r -> r.bucket(bucket.name()).key(name), body()));
      return;
    }
    sendPart();
    bucket.send(
        s3 ->
            s3.completeMultipartUpload(
                r ->
                    r.bucket(bucket.name())
                        .key(name)
                        .uploadId(uploadId)
                        .multipartUpload(all -> all.parts(parts))));
  }

  private void sendPart() {
    if (parts.size() == MOST_PARTS) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "%s would be larger than one file on S3 can be. Export it in partitions.", location());
    }
    ChecksumAlgorithm checksum = bucket.takesChecksums() ? ChecksumAlgorithm.CRC32 : null;
    if (uploadId == null) {
      uploadId =
          bucket
              .send(
                  s3 ->
                      s3.createMultipartUpload(
                          r -> r.bucket(bucket.name()).key(name).checksumAlgorithm(checksum)))
              .uploadId();
    }
    int number = parts.size() + 1;
    UploadPartResponse sent =
        bucket.send(
            s3 ->
                s3.uploadPart(
                    r ->
                        r.bucket(bucket.name())
                            .key(name)
                            .uploadId(uploadId)
                            .partNumber(number)
                            .checksumAlgorithm(checksum),
                    body()));
    parts.add(
        CompletedPart.builder()
            .partNumber(number)
            .eTag(sent.eTag())
            .checksumCRC32(checksum == null ? null : sent.checksumCRC32())
            .build());
    buffered = 0;
  }

  private RequestBody body() {
    return RequestBody.fromContentProvider(
        () -> new ByteArrayInputStream(buffer, 0, buffered), buffered, "application/octet-stream");
  }

  private void orAbort(Runnable step) {
    try {
      step.run();
    } catch (SdkException e) {
      abort();
      throw S3Errors.of("write", location(), e);
    } catch (AnabranchException e) {
      abort();
      throw e;
    }
  }

  private String location() {
    return "s3://" + bucket.name() + "/" + name;
  }
}
