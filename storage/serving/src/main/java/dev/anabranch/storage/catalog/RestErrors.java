package dev.anabranch.storage.catalog;

import dev.anabranch.storage.error.AnabranchException;
import java.util.Map;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.UnprocessableEntityException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.rest.responses.ErrorResponse;

/**
 * Maps failures to HTTP statuses. After a 4xx a client deletes the files of its commit, so only a
 * definite refusal gets one. Anything else is a 500, which means that the outcome is unknown.
 */
final class RestErrors {
  private static final Map<Class<?>, Integer> STATUSES =
      Map.ofEntries(
          Map.entry(IllegalArgumentException.class, 400),
          Map.entry(BadRequestException.class, 400),
          Map.entry(ValidationException.class, 400),
          Map.entry(ForbiddenException.class, 403),
          Map.entry(NoSuchNamespaceException.class, 404),
          Map.entry(NoSuchTableException.class, 404),
          Map.entry(NoSuchViewException.class, 404),
          Map.entry(NotFoundException.class, 404),
          Map.entry(AlreadyExistsException.class, 409),
          Map.entry(CommitFailedException.class, 409),
          Map.entry(NamespaceNotEmptyException.class, 409),
          Map.entry(UnprocessableEntityException.class, 422));

  private RestErrors() {}

  static RestApi.Answer answerTo(RuntimeException failure) {
    String message = String.valueOf(failure.getMessage());
    if (failure instanceof AnabranchException own) {
      String text = message + " (SQLSTATE " + own.state().code() + ")";
      return switch (own.state()) {
        case UNKNOWN_OBJECT, VACUUMED -> answer(404, "NoSuchWarehouseException", text);
        case READ_ONLY -> answer(403, "ForbiddenException", text);
        case NOT_SUPPORTED,
            INVALID_ARGUMENT,
            INVALID_NAME,
            AMBIGUOUS_NAME,
            DUPLICATE_COLUMN,
            TOO_MANY_COLUMNS,
            TOO_COMPLEX ->
            answer(400, "BadRequestException", text);
        default -> answer(500, "ServiceFailureException", text);
      };
    }
    // A table's update was sent for a view, or the reverse. Iceberg has no exception for that.
    if (failure instanceof UnsupportedOperationException
        && message.startsWith("Cannot apply update")) {
      return answer(400, "BadRequestException", message);
    }
    return answer(
        STATUSES.getOrDefault(failure.getClass(), 500),
        failure.getClass().getSimpleName(),
        message);
  }

  static RestApi.Answer answer(int status, String type, String message) {
    return new RestApi.Answer(
        status,
        RestJson.write(
            ErrorResponse.builder()
                .responseCode(status)
                .withType(type)
                .withMessage(message)
                .build()));
  }
}
