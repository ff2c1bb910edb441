package dev.anabranch.storage.s3;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ChecksumAlgorithm;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.UploadPartResponse;

/** Streams an object while holding one part in memory. A small object takes one request. */
final class S3Upload extends OutputStream {
  private static final int PART_BYTES = 8 * 1024 * 1024;

  private final S3Client client;
  private final String bucket;
  private final String name;
  private final List<CompletedPart> parts = new ArrayList<>();
  private byte[] buffer = new byte[0];
  private int buffered;
  private @Nullable String uploadId;
  private boolean ended;

  S3Upload(S3Client client, String bucket, String name) {
    this.client = client;
    this.bucket = bucket;
    this.name = name;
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
      if (buffered == PART_BYTES) {
        orAbort(this::sendPart);
      }
      int count = Math.min(length - done, PART_BYTES - buffered);
      if (buffered + count > buffer.length) {
        buffer = Arrays.copyOf(buffer, Math.min(PART_BYTES, 2 * (buffered + count)));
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
        client.abortMultipartUpload(r -> r.bucket(bucket).key(name).uploadId(uploadId));
      } catch (SdkException ignored) {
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
      client.putObject(request -> request.bucket(bucket).key(name), body());
      return;
    }
    sendPart();
    client.completeMultipartUpload(
        r ->
            r.bucket(bucket).key(name).uploadId(uploadId).multipartUpload(all -> all.parts(parts)));
  }

  private void sendPart() {
    if (uploadId == null) {
      uploadId =
          client
              .createMultipartUpload(
                  r -> r.bucket(bucket).key(name).checksumAlgorithm(ChecksumAlgorithm.CRC32))
              .uploadId();
    }
    int number = parts.size() + 1;
    UploadPartResponse sent =
        client.uploadPart(
            request ->
                request
                    .bucket(bucket)
                    .key(name)
                    .uploadId(uploadId)
                    .partNumber(number)
                    .checksumAlgorithm(ChecksumAlgorithm.CRC32),
            body());
    parts.add(
        CompletedPart.builder()
            .partNumber(number)
            .eTag(sent.eTag())
            .checksumCRC32(sent.checksumCRC32())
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
      throw S3Errors.of("write", "s3://" + bucket + "/" + name, e);
    }
  }
}
