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
  static final int NOT_FOUND = 404;
  static final int CONFLICT = 409;
  static final int PRECONDITION_FAILED = 412;
  static final int RANGE_NOT_SATISFIABLE = 416;

  private static final Set<String> CREDENTIAL_CODES =
      Set.of("InvalidAccessKeyId", "SignatureDoesNotMatch", "ExpiredToken", "InvalidToken");
  private static final Set<String> REGION_CODES =
      Set.of("PermanentRedirect", "AuthorizationHeaderMalformed");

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

  static boolean isMissingKey(SdkException failure) {
    return status(failure) == NOT_FOUND && !code(failure).matches("NoSuch(Bucket|Upload)");
  }

  /** Whether a write surely had no effect: its only try was turned away. */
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
    if (code.equals("NoSuchBucket")) {
      return SqlState.CANNOT_CONNECT.error(
          failure, "The bucket of %s does not exist. Create it, or check its name.", location);
    }
    if (REGION_CODES.contains(code)) {
      return SqlState.CANNOT_CONNECT.error(
          failure, "The bucket of %s is in another region. Set client.region.", location);
    }
    if (CREDENTIAL_CODES.contains(code) || status(failure) == 401 || status(failure) == 403) {
      return SqlState.BAD_CREDENTIALS.error(
          failure,
          "S3 refused to %s %s (%s). Check the credentials (s3.access-key-id and"
              + " s3.secret-access-key) and what they permit.",
          verb,
          location,
          code.isEmpty() ? status(failure) : code);
    }
    return SqlState.IO_ERROR.error(
        failure, "Cannot %s %s: %s", verb, location, String.valueOf(failure.getMessage()));
  }
}
