package dev.anabranch.storage.s3;

import dev.anabranch.storage.error.SqlState;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.services.s3.model.CompleteMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.CreateMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.HeadObjectRequest;
import software.amazon.awssdk.services.s3.model.ObjectCannedACL;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;
import software.amazon.awssdk.utils.BinaryUtils;
import software.amazon.awssdk.utils.Md5Utils;

/**
 * Adds the headers of {@code s3.sse.*}, {@code s3.acl} and {@code s3.requester-pays} to each
 * request that takes them, so that no way of writing can leave them out.
 */
final class ObjectHeaders implements ExecutionInterceptor {
  private static final String SSE = "x-amz-server-side-encryption";
  private static final Pattern KEY_OF_256_BITS = Pattern.compile("[A-Za-z0-9+/]{43}=");
  private static final Pattern KMS_KEY = Pattern.compile("[\\x21-\\x7e]*");

  private final Map<String, String> ofAll = new HashMap<>();
  private final Map<String, String> ofNewObjects = new HashMap<>();
  private final Map<String, String> ofContent = new HashMap<>();

  ObjectHeaders(Map<String, String> s3, boolean requesterPays) {
    if (requesterPays) {
      ofAll.put("x-amz-request-payer", "requester");
    }
    String acl = s3.getOrDefault("s3.acl", "").strip();
    if (!acl.isEmpty()) {
      if (ObjectCannedACL.fromValue(acl) == ObjectCannedACL.UNKNOWN_TO_SDK_VERSION) {
        throw SqlState.INVALID_ARGUMENT.error(
            "s3.acl takes one of %s.", ObjectCannedACL.knownValues());
      }
      ofNewObjects.put("x-amz-acl", acl);
    }
    String type = s3.getOrDefault("s3.sse.type", "").strip().toLowerCase(Locale.ROOT);
    String key = s3.getOrDefault("s3.sse.key", "").strip();
    switch (type) {
      case "", "none", "s3" -> {
        if (!key.isEmpty()) {
          throw SqlState.INVALID_ARGUMENT.error(
              "s3.sse.key needs an s3.sse.type of kms, dsse-kms or custom.");
        }
        if (type.equals("s3")) {
          ofNewObjects.put(SSE, "AES256");
        }
      }
      case "kms" -> useKms("aws:kms", key);
      case "dsse-kms" -> useKms("aws:kms:dsse", key);
      case "custom" -> useOwnKey(key, s3.getOrDefault("s3.sse.md5", "").strip());
      default ->
          throw SqlState.INVALID_ARGUMENT.error(
              "s3.sse.type takes none, s3, kms, dsse-kms or custom.");
    }
  }

  private void useKms(String algorithm, String key) {
    if (!KMS_KEY.matcher(key).matches()) {
      throw SqlState.INVALID_ARGUMENT.error("s3.sse.key takes the id, alias or ARN of a KMS key.");
    }
    ofNewObjects.put(SSE, algorithm);
    if (!key.isEmpty()) {
      ofNewObjects.put(SSE + "-aws-kms-key-id", key);
    }
  }

  private void useOwnKey(String key, String givenDigest) {
    if (!KEY_OF_256_BITS.matcher(key).matches()) {
      throw SqlState.INVALID_ARGUMENT.error(
          "With s3.sse.type=custom, s3.sse.key takes a key of 256 bits, in Base64.");
    }
    String digest = Md5Utils.md5AsBase64(BinaryUtils.fromBase64(key));
    if (!givenDigest.isEmpty() && !givenDigest.equals(digest)) {
      throw SqlState.INVALID_ARGUMENT.error("s3.sse.md5 is not the digest of s3.sse.key.");
    }
    ofContent.put(SSE + "-customer-algorithm", "AES256");
    ofContent.put(SSE + "-customer-key", key);
    ofContent.put(SSE + "-customer-key-MD5", digest);
  }

  @Override
  public SdkHttpRequest modifyHttpRequest(
      Context.ModifyHttpRequest context, ExecutionAttributes attributes) {
    SdkRequest request = context.request();
    boolean creates =
        request instanceof PutObjectRequest || request instanceof CreateMultipartUploadRequest;
    SdkHttpRequest.Builder http = context.httpRequest().toBuilder();
    ofAll.forEach(http::putHeader);
    if (creates) {
      ofNewObjects.forEach(http::putHeader);
    }
    if (creates
        || request instanceof UploadPartRequest
        || request instanceof CompleteMultipartUploadRequest
        || request instanceof GetObjectRequest
        || request instanceof HeadObjectRequest) {
      ofContent.forEach(http::putHeader);
    }
    return http.build();
  }
}
