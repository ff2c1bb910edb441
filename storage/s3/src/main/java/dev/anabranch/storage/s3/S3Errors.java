package dev.anabranch.storage.s3;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.StoreErrors;
import java.util.Objects;
import java.util.Set;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;

/** Puts the SDK's failures in a user's words. */
final class S3Errors {
  private static final int CONFLICT = 409;
  static final int PRECONDITION_FAILED = 412;
  static final int RANGE_NOT_SATISFIABLE = 416;

  private static final Set<String> CREDENTIAL_CODES =
      Set.of(
          "InvalidAccessKeyId",
          "SignatureDoesNotMatch",
          "ExpiredToken",
          "InvalidToken",
          "TokenRefreshRequired");
  private static final Set<String> FULL_CODES =
      Set.of("XMinioStorageFull", "XMinioAdminBucketQuotaExceeded", "QuotaExceeded");
  private static final Set<String> REGION_CODES =
      Set.of(
          "PermanentRedirect",
          "TemporaryRedirect",
          "AuthorizationHeaderMalformed",
          "IllegalLocationConstraintException");

  private S3Errors() {}

  /** The HTTP status, or 0 if no answer came. */
  static int status(SdkException failure) {
    return failure instanceof AwsServiceException answer ? answer.statusCode() : 0;
  }

  private static String code(SdkException failure) {
    return failure instanceof AwsServiceException answer && answer.awsErrorDetails() != null
        ? Objects.requireNonNullElse(answer.awsErrorDetails().errorCode(), "")
        : "";
  }

  /** Any other 404 may come from a proxy, and must not pass for the end of the log. */
  static boolean isMissingKey(SdkException failure) {
    return code(failure).equals("NoSuchKey");
  }

  static boolean isWrongRegion(SdkException failure) {
    return REGION_CODES.contains(code(failure)) || status(failure) == 301 || status(failure) == 307;
  }

  /** To a HEAD, a wrong region may be a 400 that only a header explains. */
  static boolean mayBeWrongRegion(SdkException failure) {
    return isWrongRegion(failure) || (status(failure) == 400 && code(failure).isEmpty());
  }

  /** Whether the server refused, and did not say why. */
  static boolean isBareRefusal(SdkException failure) {
    return (status(failure) == 400 || status(failure) == 403) && code(failure).isEmpty();
  }

  /** The server's code, and its own words if it had any. */
  private static String reason(SdkException failure) {
    String words =
        failure instanceof AwsServiceException answer && answer.awsErrorDetails() != null
            ? Objects.requireNonNullElse(answer.awsErrorDetails().errorMessage(), "")
            : "";
    return code(failure) + words.lines().findFirst().map(line -> ": " + line).orElse("");
  }

  /** Whether a write certainly had no effect: it was sent once, and refused. */
  static boolean wasRefused(SdkException failure) {
    int status = status(failure);
    return status / 100 == 4
        && status != CONFLICT
        && Objects.requireNonNullElse(failure.numAttempts(), 1) == 1;
  }

  static AnabranchException of(String verb, String location, SdkException failure) {
    String code = code(failure);
    if (isMissingKey(failure)) {
      return StoreErrors.missing(location);
    }
    if (Thread.currentThread().isInterrupted()) {
      return StoreErrors.interrupted(verb, location, failure);
    }
    if (failure.getCause() instanceof AnabranchException ours) {
      return ours;
    }
    if (code.startsWith("KMS.")) {
      return SqlState.IO_ERROR.error(
          failure,
          "Cannot %s %s: its KMS key cannot be used (%s).",
          verb,
          location,
          reason(failure));
    }
    if (FULL_CODES.contains(code)) {
      return StoreErrors.full(location, code, failure);
    }
    if (code.equals("NoSuchBucket")) {
      return SqlState.IO_ERROR.error(
          failure, "The bucket of %s does not exist. Create it, or check its name.", location);
    }
    if (isWrongRegion(failure)) {
      return SqlState.IO_ERROR.error(
          failure, "The bucket of %s is in another region. Set client.region.", location);
    }
    if (isAboutCredentials(failure)) {
      return SqlState.BAD_CREDENTIALS.error(
          failure,
          "S3 refused to %s %s (%s). Check the credentials (s3.access-key-id and"
              + " s3.secret-access-key) and what they permit.",
          verb,
          location,
          code.isEmpty() ? status(failure) : reason(failure));
    }
    if (status(failure) == 0) {
      return SqlState.IO_ERROR.error(
          failure,
          "Cannot %s %s: S3 gave no usable answer (%s). Is s3.endpoint right, and its server up?",
          verb,
          location,
          failure.rawMessage());
    }
    return SqlState.IO_ERROR.error(
        failure,
        "Cannot %s %s: the server answered %d%s",
        verb,
        location,
        status(failure),
        code.isEmpty()
            ? ", and not as S3 would. Is s3.endpoint right?"
            : " (" + reason(failure) + ").");
  }

  private static boolean isAboutCredentials(SdkException failure) {
    int status = status(failure);
    return CREDENTIAL_CODES.contains(code(failure)) || status == 401 || status == 403;
  }
}
